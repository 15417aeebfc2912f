"""The store's schema. Its version is the number of these scripts that have run; a released one never changes."""

_FIRST = """
CREATE TABLE state (
    revision INTEGER NOT NULL,  -- counts the writes, so that readers know when their caches are stale
    ungrouped INTEGER NOT NULL,  -- photos have changed since events and copies were last worked out
    hemisphere TEXT NOT NULL  -- where most photos were taken
);
INSERT INTO state VALUES (0, 0, 'north');

-- Paths are the file system's bytes, which need not be UTF-8.
CREATE TABLE folders (
    path BLOB NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('indexed', 'excluded', 'mount')),
    PRIMARY KEY (path, role)
);

CREATE TABLE files (
    path BLOB PRIMARY KEY,
    signature TEXT NOT NULL,
    available INTEGER NOT NULL DEFAULT 1,
    photo INTEGER REFERENCES photos,  -- NULL for a video, a damaged image or any other file
    facts TEXT
);
CREATE INDEX files_by_photo ON files (photo);
CREATE INDEX files_as_scanned ON files (path, available, signature, photo);

CREATE TABLE skipped (
    file BLOB NOT NULL REFERENCES files ON DELETE CASCADE,
    path BLOB NOT NULL,  -- the file itself, or a sidecar of it
    reason TEXT NOT NULL,
    PRIMARY KEY (file, path)
);

CREATE TABLE places (
    id INTEGER PRIMARY KEY,
    town TEXT NOT NULL, region TEXT NOT NULL, country TEXT NOT NULL,
    names TEXT NOT NULL,  -- |folded|names|
    UNIQUE (town, region, country, names)
);

CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    path BLOB NOT NULL,  -- its first file, or the last that it had
    gone INTEGER,  -- when its last file was deleted, in Unix time
    read_text TEXT,
    -- Merged from its files and corrections:
    available INTEGER NOT NULL DEFAULT 1,
    width INTEGER, height INTEGER,
    taken TEXT, first_day TEXT, last_day TEXT,
    lat REAL, lon REAL,
    own_place INTEGER REFERENCES places, own_source TEXT, own_hemisphere TEXT,
    near_lat REAL, near_lon REAL,  -- its GPS position, else its town's
    caption TEXT, captions TEXT NOT NULL DEFAULT '',
    keywords TEXT NOT NULL DEFAULT '[]', people TEXT NOT NULL DEFAULT '[]',
    album TEXT NOT NULL DEFAULT '',
    text TEXT NOT NULL DEFAULT '',  -- what the text channel embeds
    shot TEXT, version INTEGER, shot_time TEXT,
    -- Worked out from all photos together:
    copy_of INTEGER, event INTEGER, event_name TEXT,
    place INTEGER REFERENCES places, hemisphere TEXT
);
CREATE INDEX photos_in_time ON photos (taken, id, first_day, last_day, place, hemisphere, gone, copy_of)
    WHERE gone IS NULL AND copy_of IS NULL;
CREATE INDEX photos_by_event ON photos (event);
CREATE INDEX photos_by_place ON photos (place);
CREATE INDEX photos_by_own_place ON photos (own_place);
CREATE INDEX photos_by_shot ON photos (shot);
CREATE INDEX photos_gone ON photos (path) WHERE gone IS NOT NULL;
CREATE INDEX photos_copies ON photos (copy_of) WHERE copy_of IS NOT NULL;
CREATE INDEX photos_unavailable ON photos (gone) WHERE NOT available;
CREATE INDEX photos_with_text ON photos (gone) WHERE text != '';
CREATE VIEW shown AS SELECT * FROM photos WHERE gone IS NULL AND copy_of IS NULL;

CREATE TABLE labels (
    name TEXT NOT NULL,
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    is_person INTEGER NOT NULL,  -- else a keyword, which counts as a person if another photo says that it is one
    PRIMARY KEY (name, photo)
) WITHOUT ROWID;
CREATE INDEX labels_by_photo ON labels (photo);
CREATE INDEX labels_of_people ON labels (name) WHERE is_person;

CREATE TABLE vectors (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    channel TEXT NOT NULL, model TEXT NOT NULL,
    vector BLOB NOT NULL,  -- little-endian float16
    UNIQUE (photo, channel)
);
CREATE INDEX vectors_by_model ON vectors (channel, model, photo);

CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL, value TEXT NOT NULL, made TEXT NOT NULL
);
CREATE TABLE corrected (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    correction INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE,
    PRIMARY KEY (photo, correction)
) WITHOUT ROWID;
CREATE INDEX corrected_by_correction ON corrected (correction);

-- fold() is albums.text.fold, which the store gives to each connection.
CREATE VIRTUAL TABLE words USING fts5 (
    caption, keywords, people, album, event_name, read_text, tokenize = 'porter unicode61'
);
CREATE TRIGGER words_follow_photos AFTER UPDATE OF captions, keywords, people, album, event_name, read_text ON photos
BEGIN
    DELETE FROM words WHERE rowid = new.id;
    INSERT INTO words (rowid, caption, keywords, people, album, event_name, read_text)
    VALUES (new.id, fold(new.captions), fold(new.keywords), fold(new.people), fold(new.album),
            fold(new.event_name), fold(new.read_text));
END;
CREATE TRIGGER words_leave_with_photos AFTER DELETE ON photos
BEGIN
    DELETE FROM words WHERE rowid = old.id;
END;
CREATE TRIGGER changed_text_is_embedded_again AFTER UPDATE OF text ON photos WHEN new.text != old.text
BEGIN
    DELETE FROM vectors WHERE photo = new.id AND channel = 'text';
END;
"""

MIGRATIONS = (_FIRST,)
