-- Times are Unix nanoseconds. Content is JSON, which carries any text safely.
-- A room is "platform/workspace/channel".

CREATE TABLE runs (
    id         TEXT PRIMARY KEY,
    kind       TEXT NOT NULL,
    room       TEXT NOT NULL,
    channel    TEXT NOT NULL, -- the room as config names it: "platform:channel"
    thread_id  TEXT NOT NULL,
    listed     BOOLEAN NOT NULL,
    active     BOOLEAN NOT NULL,
    waiting    BOOLEAN NOT NULL,
    status     TEXT NOT NULL,
    words      TEXT NOT NULL, -- to search, in lower case
    confidant  TEXT NOT NULL, -- in a direct conversation, whose it is
    starter    TEXT NOT NULL, -- whom it counts against while it works; empty for a child run
    revision   INTEGER NOT NULL DEFAULT 1, -- how often it has been saved
    started_at BIGINT NOT NULL,
    format     INTEGER NOT NULL,
    state      TEXT NOT NULL,
    flow       TEXT NOT NULL
);
CREATE INDEX runs_in_channel ON runs (channel, started_at, id) WHERE listed;
CREATE INDEX runs_of_kind ON runs (channel, kind, started_at, id) WHERE listed;
CREATE INDEX runs_active ON runs (channel, started_at, id) WHERE active;
CREATE INDEX runs_working ON runs (starter) WHERE active AND NOT waiting;
CREATE INDEX runs_by_age ON runs (started_at, id);
CREATE INDEX runs_in_thread ON runs (thread_id, started_at, id);

CREATE TABLE waits (
    run_id  TEXT NOT NULL,
    user_id TEXT NOT NULL,
    PRIMARY KEY (run_id, user_id)
) {{keyed}};
CREATE INDEX waits_for_user ON waits (user_id);

CREATE TABLE outputs (
    run_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    body   TEXT NOT NULL,
    PRIMARY KEY (run_id, number)
);

CREATE TABLE board_versions (
    run_id TEXT NOT NULL,
    rev    INTEGER NOT NULL,
    entry  INTEGER NOT NULL,
    latest BOOLEAN NOT NULL,
    body   TEXT NOT NULL,
    PRIMARY KEY (run_id, rev)
);
CREATE INDEX board_latest ON board_versions (run_id, latest, entry);

CREATE TABLE journal_steps (
    run_id TEXT NOT NULL,
    turn   INTEGER NOT NULL,
    step   INTEGER NOT NULL,
    body   TEXT NOT NULL,
    PRIMARY KEY (run_id, turn, step)
);

CREATE TABLE audit_entries (
    id       {{serial}},
    run_id   TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1, -- of the run
    body     TEXT NOT NULL
);
CREATE INDEX audit_of_run ON audit_entries (run_id, id);

CREATE TABLE threads (
    id        TEXT PRIMARY KEY,
    room      TEXT NOT NULL,
    head      TEXT, -- null until the message that heads it is posted
    opened_at BIGINT NOT NULL,
    body      TEXT NOT NULL
) {{keyed}};
CREATE INDEX threads_by_head ON threads (room, head);

CREATE TABLE lines (
    id         {{serial}},
    thread_id  TEXT NOT NULL,
    room       TEXT NOT NULL,
    message_id TEXT, -- null until an agent's answer is posted
    item_id    BIGINT,
    speaker    TEXT NOT NULL,
    user_id    TEXT NOT NULL,
    at         BIGINT NOT NULL,
    body       TEXT NOT NULL
);
CREATE INDEX lines_in_thread ON lines (thread_id, at);
CREATE UNIQUE INDEX lines_by_message ON lines (room, message_id, thread_id);
CREATE INDEX lines_by_item ON lines (item_id) WHERE item_id IS NOT NULL;

CREATE TABLE outbox (
    id         {{serial}},
    thread_id  TEXT NOT NULL,
    subject    TEXT NOT NULL,
    due        BOOLEAN NOT NULL,
    posted_at  BIGINT NOT NULL, -- by the platform's clock; 0 until then
    parked     TEXT NOT NULL,   -- why it was given up, if it was
    version    INTEGER NOT NULL,
    created_at BIGINT NOT NULL,
    payload    TEXT NOT NULL,
    patch      TEXT NOT NULL,
    progress   TEXT NOT NULL
);
CREATE INDEX outbox_due ON outbox (thread_id, posted_at, id) WHERE due;
CREATE INDEX outbox_by_subject ON outbox (subject) WHERE subject <> '';
CREATE INDEX outbox_parked ON outbox (id) WHERE parked <> '';

-- When each thread's latest message was posted, by the platform's clock.
CREATE TABLE last_posts (
    thread_id TEXT PRIMARY KEY,
    at        BIGINT NOT NULL
) {{keyed}};
CREATE INDEX last_posts_by_age ON last_posts (at);

CREATE TABLE claims (
    key       TEXT PRIMARY KEY,
    owner     TEXT NOT NULL,
    queued    BOOLEAN NOT NULL, -- a job will hand it to a new owner
    cancelled BOOLEAN NOT NULL,
    nudged    BOOLEAN NOT NULL DEFAULT FALSE, -- another process has added to its outbox
    reserved  BIGINT NOT NULL DEFAULT 0, -- the tokens that its call in flight may cost
    work      TEXT NOT NULL,
    note      TEXT NOT NULL
) {{keyed}};
-- only postgres: CREATE INDEX claims_by_owner ON claims (owner);

CREATE TABLE processes (
    id      TEXT PRIMARY KEY,
    seen_at BIGINT NOT NULL -- by the database's clock
);

CREATE TABLE seen_keys (
    key        TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
) {{keyed}};

CREATE TABLE rooms (
    room TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

CREATE TABLE agent_groups (
    id        TEXT PRIMARY KEY,
    workspace TEXT NOT NULL,
    agent     TEXT NOT NULL
);

-- The oldest schema version that a program may know and still use this database.
CREATE TABLE compatibility (oldest INTEGER NOT NULL);
INSERT INTO compatibility (oldest) VALUES (1);

-- How far Convene has heard in each room, by the platform's clock.
CREATE TABLE watermarks (
    room         TEXT PRIMARY KEY,
    workspace    TEXT NOT NULL,
    at           BIGINT NOT NULL,
    settled      BIGINT NOT NULL DEFAULT 0, -- all up to here has been heard, unless missed_since is set
    missed_since BIGINT NOT NULL DEFAULT 0,
    read_in      BIGINT NOT NULL DEFAULT 0, -- the round of its workspace's gap in which it was last read
    body         TEXT NOT NULL
) {{keyed}};
CREATE INDEX watermarks_in_workspace ON watermarks (workspace);

CREATE TABLE calls (
    id        {{serial}},
    run_id    TEXT NOT NULL,
    room      TEXT NOT NULL,
    agent     TEXT NOT NULL,
    model     TEXT NOT NULL,
    day       TEXT NOT NULL, -- YYYY-MM-DD in UTC
    at        BIGINT NOT NULL,
    input     BIGINT NOT NULL,
    cached    BIGINT NOT NULL,
    output    BIGINT NOT NULL,
    cost      DOUBLE PRECISION NOT NULL,
    estimated BOOLEAN NOT NULL
);
CREATE INDEX calls_of_run ON calls (run_id, id);
CREATE INDEX calls_by_day ON calls (day);

-- Running totals of calls, for a run with its children or for a day.
CREATE TABLE accounts (
    name      TEXT PRIMARY KEY,
    tokens    BIGINT NOT NULL,
    cost      DOUBLE PRECISION NOT NULL,
    estimated BOOLEAN NOT NULL,
    raised_to BIGINT NOT NULL
) {{keyed}};

CREATE TABLE sources (
    run_id  TEXT NOT NULL,
    subject TEXT NOT NULL,
    url     TEXT NOT NULL,
    contact INTEGER NOT NULL,
    PRIMARY KEY (run_id, subject, url)
);

-- What was read from each attachment, since a platform's links expire.
CREATE TABLE readings (
    room       TEXT NOT NULL,
    message_id TEXT NOT NULL,
    name       TEXT NOT NULL,
    body       TEXT NOT NULL,
    PRIMARY KEY (room, message_id, name)
);

-- The knowledge base, and agents' notes.
CREATE TABLE passages (
    id     {{serial}},
    shelf  TEXT NOT NULL,
    name   TEXT NOT NULL,
    digest TEXT NOT NULL,
    terms  TEXT NOT NULL,
    body   TEXT NOT NULL
);
CREATE INDEX passages_on_shelf ON passages (shelf, name);
-- only postgres: ALTER TABLE passages ADD COLUMN lexemes tsvector GENERATED ALWAYS AS (to_tsvector('english', terms)) STORED;
-- only postgres: CREATE INDEX passages_by_lexeme ON passages USING gin (lexemes);
-- only sqlite3: CREATE VIRTUAL TABLE passage_index USING fts5(terms, content=passages, content_rowid=id, tokenize='porter unicode61');
-- only sqlite3: CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN INSERT INTO passage_index (rowid, terms) VALUES (new.id, new.terms); END;
-- only sqlite3: CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN INSERT INTO passage_index (passage_index, rowid, terms) VALUES ('delete', old.id, old.terms); END;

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

-- The console's conversations, which no other service keeps for us.
CREATE TABLE web_chat (
    id   TEXT PRIMARY KEY,
    list TEXT NOT NULL,
    -- only postgres: body BYTEA
    -- only sqlite3: body BLOB
);
CREATE INDEX web_chat_by_list ON web_chat (list, id);

-- The platforms' rate limits, which all processes share.
CREATE TABLE allowances (
    name    TEXT PRIMARY KEY,
    full_at BIGINT NOT NULL -- when all that has been drawn on it will have come back
) {{keyed}};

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
