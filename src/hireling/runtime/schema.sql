CREATE TABLE runs (
    number  INTEGER PRIMARY KEY,
    id      TEXT NOT NULL UNIQUE,
    created REAL NOT NULL,
    game    TEXT NOT NULL,
    "order" TEXT NOT NULL,
    agent   TEXT NOT NULL,
    status  TEXT NOT NULL,
    reason  TEXT NOT NULL,
    options TEXT NOT NULL
);

-- Everything that happened, in order. `time` is the game's, `wall` is Unix time.
CREATE TABLE events (
    run    TEXT NOT NULL,
    seq    INTEGER NOT NULL,
    time   REAL NOT NULL,
    wall   REAL NOT NULL,
    kind   TEXT NOT NULL,
    worker TEXT,
    data   TEXT NOT NULL
);
CREATE UNIQUE INDEX events_in_order ON events (run, seq);

-- The latest value of what a resumed run needs: its usage, its world, its agents' memory, its result.
CREATE TABLE kept (
    run  TEXT NOT NULL,
    name TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (run, name)
);

-- A person's controls, on their way from another process to the one that owns the run.
CREATE TABLE requests (
    number INTEGER PRIMARY KEY,
    run    TEXT NOT NULL,
    kind   TEXT NOT NULL,
    data   TEXT NOT NULL
);
