CREATE INDEX outbox_parked ON outbox (id) WHERE parked <> '';
CREATE INDEX last_posts_by_age ON last_posts (at);

-- Another process has added to the outbox that this claim is for.
ALTER TABLE claims ADD COLUMN nudged BOOLEAN NOT NULL DEFAULT FALSE;

-- The platforms' rate limits, which all processes share.
CREATE TABLE allowances (
    name    TEXT PRIMARY KEY,
    full_at BIGINT NOT NULL -- when all that has been drawn on it will have come back
);

-- All that was said up to settled has been heard, unless missed_since is set.
ALTER TABLE watermarks ADD COLUMN settled BIGINT NOT NULL DEFAULT 0;
ALTER TABLE watermarks ADD COLUMN missed_since BIGINT NOT NULL DEFAULT 0;
-- The round of its workspace's gap in which the room was last read.
ALTER TABLE watermarks ADD COLUMN read_in BIGINT NOT NULL DEFAULT 0;
UPDATE watermarks SET settled = at;
CREATE INDEX watermarks_in_workspace ON watermarks (workspace);

-- The processes that get each platform's events.
CREATE TABLE listeners (
    platform TEXT NOT NULL,
    process  TEXT NOT NULL,
    PRIMARY KEY (platform, process)
);

-- The workspaces whose events may have been missed.
CREATE TABLE gaps (
    platform  TEXT NOT NULL,
    workspace TEXT NOT NULL,
    round     BIGINT NOT NULL, -- changes if more may have been missed meanwhile
    reader    TEXT NOT NULL,   -- the process that is catching up, if any
    PRIMARY KEY (platform, workspace)
);
