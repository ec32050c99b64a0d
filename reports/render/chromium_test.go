package render

import (
	"context"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type chromium struct {
	ctx  context.Context
	stop func()
	mu   sync.Mutex
	said []string
}

func startChromium() (browser, error) {
	path, err := installed("chromium", "chromium-browser", "google-chrome")
	if err != nil {
		return nil, err
	}
	c := &chromium{}
	c.ctx, c.stop = chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.StartTimeout(2*time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-features", "RenderDocument,BackForwardCache,SpareRendererForSitePerProcess"), // Pages then load faster.
		chromedp.Flag("disable-quic", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	c.ctx, _ = chromedp.NewContext(c.ctx)
	return c, chromedp.Listen(c.ctx, func(event any) {
		c.mu.Lock()
		defer c.mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if strings.HasPrefix(e.Request.URL, "http") && !strings.HasPrefix(e.Request.URL, "http://127.0.0.1:") {
				c.said = append(c.said, "the page asked for "+e.Request.URL)
			}
		case *runtime.EventExceptionThrown:
			c.said = append(c.said, e.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			c.said = append(c.said, "the console has "+string(e.Args[0].Value))
		}
	})
}

func (c *chromium) navigate(address string) error {
	return chromedp.Do(c.ctx, chromedp.Navigate(address))
}

func (c *chromium) evaluate(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](expression))
}

func (c *chromium) send(keys string) error {
	return chromedp.Do(c.ctx, chromedp.KeyEvent(strings.NewReplacer(left, kb.ArrowLeft, right, kb.ArrowRight).Replace(keys)))
}

func (c *chromium) point(x, y float64, clicks int) error {
	err := chromedp.Do(c.ctx, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
	for n := 1; n <= clicks && err == nil; n++ {
		err = chromedp.Do(c.ctx, chromedp.MouseClickXY(x, y, chromedp.ClickCount(n)))
	}
	return err
}

func (c *chromium) setSize(width, height int) error {
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(int64(width), int64(height)))
}

func (c *chromium) complaints() (said []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	said, c.said = c.said, nil
	return said
}

func (c *chromium) quit() {
	_ = chromedp.Cancel(c.ctx) // A browser that is only killed leaves files behind.
	c.stop()
}
