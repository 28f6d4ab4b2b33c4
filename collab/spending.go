package collab

// Spending is what some model calls used.
type Spending struct {
	Tokens    int     `json:"tokens"`
	Cost      float64 `json:"cost,omitempty"`      // of the calls whose model has prices
	Estimated bool    `json:"estimated,omitempty"` // some provider sent no counts
}
