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

-- The actions without a verdict, so that finding them does not mean reading the whole run.
CREATE TABLE open_actions (
    run     TEXT NOT NULL,
    seq     INTEGER NOT NULL,
    doubted INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run, seq)
) WITHOUT ROWID;
CREATE TRIGGER action_opens AFTER INSERT ON events WHEN new.kind = 'action' BEGIN
    INSERT INTO open_actions (run, seq) VALUES (new.run, new.seq);
END;
CREATE TRIGGER outcome_closes AFTER INSERT ON events WHEN new.kind = 'outcome' BEGIN
    UPDATE open_actions SET doubted = 1 WHERE run = new.run AND seq = json_extract(new.data, '$.action');
    DELETE FROM open_actions WHERE run = new.run AND seq = json_extract(new.data, '$.action')
        AND json_extract(new.data, '$.status') != 'unknown';
END;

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

-- Every version of every skill that was kept. `streak` counts its failures since its last success.
CREATE TABLE skills (
    number      INTEGER PRIMARY KEY,
    game        TEXT NOT NULL,
    library     TEXT NOT NULL,
    name        TEXT NOT NULL,
    version     INTEGER NOT NULL,
    description TEXT NOT NULL,
    source      TEXT NOT NULL,
    origin      TEXT NOT NULL,
    created     REAL NOT NULL,
    successes   INTEGER NOT NULL DEFAULT 0,
    failures    INTEGER NOT NULL DEFAULT 0,
    streak      INTEGER NOT NULL DEFAULT 0,
    UNIQUE (game, library, name, version)
);

-- The tasks that a skill has done, and with which arguments.
CREATE TABLE skill_uses (
    skill     INTEGER NOT NULL,
    task      TEXT NOT NULL,
    arguments TEXT NOT NULL,
    created   REAL NOT NULL,
    UNIQUE (skill, task)
);

-- What a skill is found by. Its rowid is the skill's number.
CREATE VIRTUAL TABLE skill_words USING fts5(name, description, tasks, source, tokenize = 'porter unicode61');
CREATE TRIGGER skill_is_indexed AFTER INSERT ON skills BEGIN
    INSERT INTO skill_words (rowid, name, description, tasks, source)
        VALUES (new.number, new.name, new.description, '', new.source);
END;
CREATE TRIGGER use_is_indexed AFTER INSERT ON skill_uses BEGIN
    UPDATE skill_words SET tasks = (SELECT group_concat(task, ' ') FROM skill_uses WHERE skill = new.skill)
        WHERE rowid = new.skill;
END;
CREATE TRIGGER skill_is_forgotten AFTER DELETE ON skills BEGIN
    DELETE FROM skill_words WHERE rowid = old.number;
    DELETE FROM skill_uses WHERE skill = old.number;
END;
