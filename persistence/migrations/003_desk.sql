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
