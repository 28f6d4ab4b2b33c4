-- The console's conversations, which no other service keeps for us.
CREATE TABLE web_chat (
    id   TEXT PRIMARY KEY,
    list TEXT NOT NULL,
    -- only postgres: body BYTEA
    -- only sqlite3: body BLOB
);
CREATE INDEX web_chat_by_list ON web_chat (list, id);
