CREATE INDEX outbox_parked ON outbox (id) WHERE parked <> '';
CREATE INDEX last_posts_by_age ON last_posts (at);

-- Another process has added to the outbox that this claim is for.
ALTER TABLE claims ADD COLUMN nudged BOOLEAN NOT NULL DEFAULT FALSE;

-- The platforms' rate limits, which all processes share.
CREATE TABLE allowances (
    name    TEXT PRIMARY KEY,
    full_at BIGINT NOT NULL -- when all that has been drawn on it will have come back
);

-- A room's mark is raised to at only once that has stood for a while.
ALTER TABLE watermarks ADD COLUMN settled BIGINT NOT NULL DEFAULT 0;
-- From when the room's history has yet to be read; 0 if it has been.
ALTER TABLE watermarks ADD COLUMN missed_since BIGINT NOT NULL DEFAULT 0;
UPDATE watermarks SET settled = at;

-- The processes that get each workspace's events.
CREATE TABLE listeners (
    platform  TEXT NOT NULL,
    workspace TEXT NOT NULL,
    process   TEXT NOT NULL,
    PRIMARY KEY (platform, workspace, process)
);

-- The workspaces whose events may have been missed.
CREATE TABLE gaps (
    platform  TEXT NOT NULL,
    workspace TEXT NOT NULL,
    round     INTEGER NOT NULL, -- rises if more may have been missed meanwhile
    reader    TEXT NOT NULL,    -- the process that is catching up, if any
    PRIMARY KEY (platform, workspace)
);
