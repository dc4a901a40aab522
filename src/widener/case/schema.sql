-- A case. Any change to this needs a higher FORMAT in store.py, and a migration there.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);  -- each value is JSON

-- Read ----------------------------------------------------------------------------------------
CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,  -- its path from the case's folder
    view TEXT NOT NULL,  -- see read.py
    position INTEGER UNIQUE,  -- NULL if it is not among this run's inputs
    name TEXT, options TEXT, path BLOB, stamp TEXT, kind TEXT,
    digest TEXT,  -- of its bytes and of how they were read; NULL until all is read
    warnings TEXT,
    omission TEXT,  -- why it is left out
    UNIQUE (key, view)
);
CREATE TABLE uploads (file INTEGER PRIMARY KEY REFERENCES files, data BLOB NOT NULL);
CREATE TABLE columns (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files,
    sheet TEXT NOT NULL, number INTEGER NOT NULL, heading TEXT NOT NULL,
    label TEXT, taken_by TEXT,  -- see tables.py
    UNIQUE (sheet, number, heading, file)
);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used again, as decisions point to it
    file INTEGER NOT NULL REFERENCES files,
    number INTEGER NOT NULL,  -- its place in the file; the file's own names come before 0
    role TEXT NOT NULL,
    col INTEGER REFERENCES columns, row INTEGER,
    source TEXT,  -- the name of the file or attachment
    document TEXT, line INTEGER,
    given TEXT,  -- the entities that it came with
    extra TEXT,  -- its document's other fields
    text TEXT NOT NULL,
    UNIQUE (file, number)
);
CREATE INDEX passages_by_column ON passages (col) WHERE col IS NOT NULL;
CREATE INDEX passages_by_name ON passages (text) WHERE role = 'name';
CREATE INDEX passages_by_source ON passages (file, source, number);
-- This run's passages. Of a file that is left out, the log needs only the name.
CREATE VIEW run AS
    SELECT passages.*, position FROM files CROSS JOIN passages ON file = files.id
    WHERE position IS NOT NULL AND (omission IS NULL OR number < 0);

-- Find ----------------------------------------------------------------------------------------
CREATE TABLE answers (question BLOB PRIMARY KEY, entities TEXT NOT NULL);  -- the model's, by digest
CREATE TABLE searched (
    passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    finder TEXT NOT NULL  -- a digest of the model and the rules
);
CREATE TABLE finds (  -- of every label, overlapping or not
    passage INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    start INTEGER, end INTEGER, label TEXT, text TEXT, score REAL, found_by TEXT, doubt TEXT
);
CREATE INDEX finds_by_passage ON finds (passage);

-- Resolve -------------------------------------------------------------------------------------
CREATE TABLE known (
    label TEXT, text TEXT, person INTEGER, unsure INTEGER, n INTEGER,
    UNIQUE (label, text, person, unsure)
);
CREATE TABLE resolved (
    passage INTEGER PRIMARY KEY,
    turn INTEGER NOT NULL,  -- its place in the run
    scope INTEGER NOT NULL,  -- the same for passages that share their numbers
    letters TEXT NOT NULL  -- squeezed, to find at once where a phrase may stand
);
CREATE TABLE marks (  -- never overlapping: see Mask
    passage INTEGER, rank INTEGER, scope INTEGER, phrase TEXT,
    start INTEGER, end INTEGER, label TEXT, text TEXT, score REAL, found_by TEXT, doubt TEXT,
    person INTEGER, spelling TEXT, title TEXT, name INTEGER, status TEXT, decided INTEGER,
    reason TEXT,
    PRIMARY KEY (passage, start)
) WITHOUT ROWID;
CREATE INDEX marks_by_name ON marks (name, label, scope, status, rank, title, phrase);
CREATE INDEX marks_by_phrase ON marks (phrase, status, label, name);
CREATE TABLE reserved (  -- the highest stand-ins that the input itself holds
    scope INTEGER, label TEXT, number INTEGER
);
CREATE INDEX reserved_by_scope ON reserved (scope);

-- Decide --------------------------------------------------------------------------------------
CREATE TABLE steps (  -- of a review. Those that are undone come last.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    what TEXT NOT NULL,  -- in words
    change TEXT,  -- to the choices: see history.py
    decision TEXT,  -- about marks: see decide.py
    undone INTEGER NOT NULL
);
CREATE VIEW decisions AS SELECT id, decision FROM steps WHERE decision NOT NULL AND NOT undone;
CREATE TABLE numbers (
    name INTEGER, label TEXT, scope INTEGER, number INTEGER,
    PRIMARY KEY (name, label, scope)
) WITHOUT ROWID;
CREATE TABLE invented (  -- the realistic stand-in of each spelling
    name INTEGER, label TEXT, text TEXT, stand_in TEXT,
    PRIMARY KEY (name, label, text)
) WITHOUT ROWID;
CREATE TABLE words (word TEXT PRIMARY KEY) WITHOUT ROWID;  -- the run's, if stand-ins are invented

-- Write ---------------------------------------------------------------------------------------
CREATE TABLE copies (
    file INTEGER PRIMARY KEY REFERENCES files,
    name TEXT,  -- its path in the output; NULL if it could not be made
    state TEXT, digest TEXT,  -- of the case that it was made from, and of its bytes
    omissions TEXT NOT NULL,
    strings TEXT NOT NULL  -- the masks in its name, its links and the like
);
