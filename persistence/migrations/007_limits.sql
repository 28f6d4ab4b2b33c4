-- Whom a run counts against while it works; empty for a child run.
ALTER TABLE runs ADD COLUMN starter TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_working ON runs (starter) WHERE active AND NOT waiting;
