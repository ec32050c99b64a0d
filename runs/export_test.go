package runs

var (
	Overall   = overall
	DevSample = devSample
)
