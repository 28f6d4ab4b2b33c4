package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/convene/convene/persistence"
)

// patience is how long a scrape waits for the database.
const patience = 3 * time.Second

// Sources are asked at each scrape.
type Sources struct {
	Workload  func(context.Context) (persistence.Workload, error)
	Platforms func() map[string]error // nil for one that is connected
}

var (
	databaseUp = prometheus.NewDesc("convene_database_up", "Whether the database answered this scrape.", nil, nil)
	platformUp = prometheus.NewDesc("convene_platform_up", "Whether this process is connected to a platform.", []string{"platform"}, nil)
	turns      = prometheus.NewDesc("convene_turns", "Turns that are under way, in every process.", nil, nil)
	unsent     = prometheus.NewDesc("convene_unsent_messages", "Messages that are yet to be posted.", nil, nil)
	parked     = prometheus.NewDesc("convene_parked_messages", "Messages that were given up on.", nil, nil)
	queueAge   = prometheus.NewDesc("convene_queue_age_seconds", "How long the oldest unsent message, or job that is due, has waited.", []string{"queue"}, nil)
)

// Describe implements [prometheus.Collector].
func (Sources) Describe(to chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{databaseUp, platformUp, turns, unsent, parked, queueAge} {
		to <- desc
	}
}

// Collect implements [prometheus.Collector]. What a failed database cannot say is left out, not given as zero.
func (s Sources) Collect(to chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		to <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	for name, err := range s.Platforms() {
		gauge(platformUp, up(err), name)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	load, err := s.Workload(ctx)
	if gauge(databaseUp, up(err)); err != nil {
		return
	}
	gauge(turns, float64(load.Turns))
	gauge(unsent, float64(load.Posts))
	gauge(parked, float64(load.Parked))
	gauge(queueAge, age(load.Oldest), "outbox")
	gauge(queueAge, age(load.OldestJob), "jobs")
}

func up(err error) float64 {
	if err != nil {
		return 0
	}
	return 1
}

func age(since time.Time) float64 {
	if since.IsZero() {
		return 0
	}
	return max(0, time.Since(since).Seconds())
}
