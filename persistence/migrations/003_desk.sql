-- What lists of runs are filtered by, and a count of each run's changes.
ALTER TABLE runs ADD COLUMN status TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN words TEXT NOT NULL DEFAULT '';     -- to search, in lower case
ALTER TABLE runs ADD COLUMN confidant TEXT NOT NULL DEFAULT ''; -- in a direct conversation, whose it is
ALTER TABLE runs ADD COLUMN revision INTEGER NOT NULL DEFAULT 1;
ALTER TABLE audit_entries ADD COLUMN revision INTEGER NOT NULL DEFAULT 1; -- of the run
CREATE INDEX runs_by_age ON runs (started_at);
CREATE INDEX runs_active ON runs (started_at) WHERE active;

-- only sqlite3: UPDATE runs SET status = state ->> 'status', words = lower(id || ' ' || (state ->> 'title')),
-- only sqlite3:     confidant = CASE WHEN thread_id IN (SELECT id FROM threads WHERE body ->> 'direct') THEN state -> 'owner' ->> 'id' ELSE '' END;
-- only postgres: UPDATE runs SET status = old.state ->> 'status', words = lower(runs.id || ' ' || (old.state ->> 'title')),
-- only postgres:     confidant = CASE WHEN thread_id IN (SELECT id FROM threads WHERE body LIKE '%"direct":true%') THEN old.state -> 'owner' ->> 'id' ELSE '' END
-- only postgres:     FROM (SELECT id, replace(state, '\u0000', '\ufffd')::json AS state FROM runs) AS old WHERE old.id = runs.id;

-- The run that each idempotency key started.
CREATE TABLE start_keys (
    key    TEXT PRIMARY KEY,
    digest TEXT NOT NULL, -- of the request
    run_id TEXT NOT NULL
);

CREATE TABLE workspaces (
    platform  TEXT NOT NULL,
    workspace TEXT NOT NULL,
    PRIMARY KEY (platform, workspace)
);

-- An older program would save a direct conversation's runs as open to others.
UPDATE compatibility SET oldest = 3;
