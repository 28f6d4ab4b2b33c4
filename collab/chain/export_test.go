package chain

// The reasons that only tests name.
const (
	NoStep         = noStep
	NoArrow        = noArrow
	Unclosed       = unclosed
	UnknownMarker  = unknownMarker
	MisplacedPause = misplacedPause
)
