package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"time"
)

// A few bytes of PDF can make a parser loop, overflow its stack or ask for
// terabytes, and a goroutine can be saved from none of those. So each PDF is
// read by a short-lived copy of this program, which is told so by readerMark.
const (
	readerMark   = "CONVENE_PDF_READER"
	readerTime   = 30 * time.Second
	readerMemory = 512 << 20
	readerStack  = 32 << 20
)

// The reader's exit codes. Any other, such as the runtime's own, means damage.
const (
	exitDamaged = iota + 10
	exitEncrypted
	exitTooLarge
)

// readers bounds the memory of all of them together.
var readers = make(chan struct{}, 2)

func init() {
	if os.Getenv(readerMark) != "" {
		os.Exit(beReader())
	}
}

func pdfText(data []byte) (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("%w: starting the PDF reader: %w", ErrUnsupported, err)
	}
	readers <- struct{}{}
	defer func() { <-readers }()
	ctx, cancel := context.WithTimeout(context.Background(), readerTime)
	defer cancel()

	reader := exec.CommandContext(ctx, program)
	reader.Env = []string{readerMark + "=1"}
	reader.Stdin = bytes.NewReader(data)
	text, err := reader.Output()
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return string(text), nil
	case !ran:
		return "", fmt.Errorf("%w: starting the PDF reader: %w", ErrUnsupported, err)
	case exit.ExitCode() == exitEncrypted:
		return "", ErrEncrypted
	case exit.ExitCode() == exitTooLarge, ctx.Err() != nil:
		return "", fmt.Errorf("%w: reading it takes too much time or memory", ErrTooLarge)
	}
	return "", ErrDamaged
}

// beReader turns the PDF on standard input into text on standard output.
func beReader() (exitCode int) {
	out := os.Stdout
	os.Stdout = os.Stderr // the library prints remarks
	debug.SetMaxStack(readerStack)
	go enforceLimits()

	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		return exitDamaged
	}
	text, err := readPDF(data)
	if err == nil {
		_, err = io.WriteString(out, text)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, ErrEncrypted):
		return exitEncrypted
	case errors.Is(err, ErrTooLarge):
		return exitTooLarge
	}
	return exitDamaged
}

// enforceLimits keeps the time as well, in case the parent is gone.
func enforceLimits() {
	began := time.Now()
	for range time.Tick(20 * time.Millisecond) {
		var memory runtime.MemStats
		if runtime.ReadMemStats(&memory); memory.HeapAlloc > readerMemory || time.Since(began) > readerTime {
			os.Exit(exitTooLarge)
		}
	}
}
