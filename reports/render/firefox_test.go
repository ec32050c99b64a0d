package render

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// firefox speaks Marionette, which is WebDriver's commands as JSON on a socket, and so needs no driver program.
type firefox struct {
	process *exec.Cmd
	profile string
	conn    net.Conn
	replies *bufio.Reader
}

const firefoxPreferences = `
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.captive-portal-service.enabled", false);
`

func startFirefox() (browser, error) {
	path, err := installed("firefox", "firefox-esr")
	if err != nil {
		return nil, err
	}
	f := &firefox{}
	if f.profile, err = os.MkdirTemp("", "ctrltext-firefox-"); err != nil {
		return nil, err
	}
	f.process = exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", f.profile)
	f.process.Env = append(os.Environ(), "HOME="+f.profile)
	if err := cmp.Or(os.WriteFile(filepath.Join(f.profile, "user.js"), []byte(firefoxPreferences), 0o666), f.process.Start()); err != nil {
		return nil, err
	}
	var port []byte
	for deadline := time.Now().Add(2 * time.Minute); len(port) == 0 && time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		port, _ = os.ReadFile(filepath.Join(f.profile, "MarionetteActivePort"))
	}
	if f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port))); err != nil {
		return f, err
	}
	f.replies = bufio.NewReader(f.conn)
	_, err = f.receive() // its greeting
	return f, cmp.Or(err, f.do("NewSession", `{}`))
}

func (f *firefox) receive() ([]byte, error) {
	var length int
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(f.replies, message)
	return message, err
}

func (f *firefox) call(command, parameters string) (value string, _ error) {
	message := fmt.Sprintf(`[0,1,"WebDriver:%s",%s]`, command, parameters)
	_, sendErr := fmt.Fprintf(f.conn, "%d:%s", len(message), message)
	reply, err := f.receive()
	var (
		failure struct{ Error, Message string }
		result  struct{ Value string }
	)
	if err := cmp.Or(sendErr, err, json.Unmarshal(reply, &[]any{nil, nil, &failure, &result})); err != nil || failure.Error == "" {
		return result.Value, err
	}
	return "", fmt.Errorf("%s: %s", failure.Error, failure.Message)
}

func (f *firefox) do(command, parameters string) error {
	_, err := f.call(command, parameters)
	return err
}

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text)
	return encoded
}

func (f *firefox) navigate(address string) error {
	return f.do("Navigate", fmt.Sprintf(`{"url":%s}`, quoted(address)))
}

func (f *firefox) evaluate(expression string) (string, error) {
	return f.call("ExecuteScript", fmt.Sprintf(`{"script":%s,"args":[]}`, quoted("return "+expression)))
}

func (f *firefox) perform(device string, actions []string) error {
	return f.do("PerformActions", fmt.Sprintf(`{"actions":[{"type":%[1]q,"id":%[1]q,"actions":[%s]}]}`, device, strings.Join(actions, ",")))
}

func (f *firefox) send(keys string) error {
	var actions []string
	for _, key := range keys {
		actions = append(actions, fmt.Sprintf(`{"type":"keyDown","value":%[1]s},{"type":"keyUp","value":%[1]s}`, quoted(string(key))))
	}
	return f.perform("key", actions)
}

func (f *firefox) point(x, y float64, clicks int) error {
	const click = `{"type":"pointerDown","button":0},{"type":"pointerUp","button":0}`
	return f.perform("pointer", append([]string{fmt.Sprintf(`{"type":"pointerMove","x":%.0f,"y":%.0f}`, x, y)}, slices.Repeat([]string{click}, clicks)...))
}

// setSize allows for the toolbars. A window is no narrower than about 500.
func (f *firefox) setSize(width, height int) error {
	return f.do("SetWindowRect", fmt.Sprintf(`{"width":%d,"height":%d}`, width, height+90))
}

// Marionette does not pass the console on.
func (*firefox) complaints() []string { return nil }

func (f *firefox) quit() {
	_ = f.process.Process.Signal(syscall.SIGTERM)
	_ = f.process.Wait()
	_ = os.RemoveAll(f.profile)
}
