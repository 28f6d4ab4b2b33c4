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
);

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
