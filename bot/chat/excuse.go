package chat

// Excuse turns a [Forbidden] from a platform that is unwell into [Unavailable],
// since the call may succeed once its credentials have been replaced.
func Excuse(platform Platform, err error) error {
	if reporter, ok := platform.(HealthReporter); ok && FailureOf(err) == Forbidden && reporter.Health() != nil {
		return &Error{Failure: Unavailable, Err: err}
	}
	return err
}
