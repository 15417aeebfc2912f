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

-- fold() is pretrained.text.words.spaced, which the store gives to each connection.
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

_SECOND = """
ALTER TABLE state ADD COLUMN unscrubbed INTEGER NOT NULL DEFAULT 0;  -- an erasure has yet to wipe its traces
ALTER TABLE state ADD COLUMN unsaved INTEGER NOT NULL DEFAULT 1;  -- the backup lacks something that the user said
ALTER TABLE state ADD COLUMN erasures INTEGER NOT NULL DEFAULT 0;
ALTER TABLE folders ADD COLUMN marks TEXT;  -- by which an excluded folder is known when it has moved, as JSON
ALTER TABLE files ADD COLUMN reading TEXT NOT NULL DEFAULT '';  -- the reader's version, and the depth of its root
DROP INDEX files_as_scanned;
CREATE INDEX files_as_scanned ON files (path, available, signature, reading, photo);

ALTER TABLE photos ADD COLUMN size INTEGER;
ALTER TABLE photos ADD COLUMN kind TEXT NOT NULL DEFAULT 'photo';
ALTER TABLE photos ADD COLUMN camera TEXT;
ALTER TABLE photos ADD COLUMN lens TEXT;
ALTER TABLE photos ADD COLUMN iso REAL;
ALTER TABLE photos ADD COLUMN focal_length REAL;
ALTER TABLE photos ADD COLUMN aperture REAL;
ALTER TABLE photos ADD COLUMN exposure REAL;
ALTER TABLE photos ADD COLUMN altitude REAL;
ALTER TABLE photos ADD COLUMN rating REAL;
ALTER TABLE photos ADD COLUMN favourite INTEGER;
ALTER TABLE photos ADD COLUMN tagged_time TEXT;  -- what its tags say, without names and corrections
ALTER TABLE photos ADD COLUMN moment INTEGER;  -- the same in Unix time, where the zone is known
ALTER TABLE photos ADD COLUMN lent_time TEXT;  -- from its original, or by the clock of the photos around it
UPDATE photos SET tagged_time = shot_time,
    size = (SELECT CAST(signature AS INTEGER) FROM files WHERE photo = photos.id);
CREATE INDEX photos_by_moment ON photos (moment) WHERE moment NOT NULL;
CREATE INDEX photos_with_lent_time ON photos (lent_time) WHERE lent_time NOT NULL;
CREATE INDEX photos_by_kind ON photos (kind) WHERE kind != 'photo';

-- with_revision() is pretrained.runtime.hub.with_revision. Format 1 did not record the precision.
ALTER TABLE vectors ADD COLUMN precision TEXT;
UPDATE vectors SET model = with_revision(model);

CREATE TABLE passed (
    pass TEXT NOT NULL,
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    version TEXT,  -- NULL after a failure, so that it is tried again
    failure TEXT,
    PRIMARY KEY (pass, photo)
) WITHOUT ROWID;
CREATE INDEX passed_by_photo ON passed (photo);
CREATE INDEX passed_in_vain ON passed (photo) WHERE failure NOT NULL;
INSERT INTO passed SELECT iif(channel = 'text', 'captions', channel), photo, model, NULL FROM vectors;
CREATE TRIGGER changed_text_is_passed_again AFTER UPDATE OF text ON photos WHEN new.text != old.text
BEGIN
    DELETE FROM passed WHERE pass = 'captions' AND photo = new.id;
END;

CREATE TABLE sketches (
    band INTEGER NOT NULL,  -- a quarter of the hash, with its number: a copy shares at least one
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    hash INTEGER NOT NULL,
    PRIMARY KEY (band, photo)
) WITHOUT ROWID;
CREATE INDEX sketches_by_photo ON sketches (photo);
CREATE TABLE alike (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    is_identical INTEGER NOT NULL,
    PRIMARY KEY (photo, other)
) WITHOUT ROWID;
CREATE INDEX alike_by_other ON alike (other);

ALTER TABLE photos ADD COLUMN writing REAL;  -- the log-odds, from its vector, that it holds text
CREATE TABLE written (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    second REAL NOT NULL,  -- of a video's frame, else 0
    lines TEXT NOT NULL,  -- as JSON: each one's text, box and slope
    PRIMARY KEY (photo, second)
);
CREATE TRIGGER read_text_is_embedded_again AFTER UPDATE OF read_text ON photos WHEN new.read_text IS NOT old.read_text
BEGIN
    DELETE FROM passed WHERE pass = 'written' AND photo = new.id;
    DELETE FROM vectors WHERE channel = 'written' AND photo = new.id;
END;

ALTER TABLE photos ADD COLUMN duration REAL;
ALTER TABLE photos ADD COLUMN pairing TEXT;
ALTER TABLE photos ADD COLUMN is_live INTEGER NOT NULL DEFAULT 0;  -- the clip of a still, and no item of its own
CREATE INDEX photos_by_pairing ON photos (pairing) WHERE pairing NOT NULL;
CREATE TABLE frames (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    second REAL NOT NULL,
    model TEXT NOT NULL,
    vector BLOB NOT NULL,
    writing REAL,
    UNIQUE (photo, second)
);

ALTER TABLE state ADD COLUMN faces_problem TEXT;  -- why the face models could not be had
ALTER TABLE state ADD COLUMN face_limits TEXT;  -- the face model's thresholds, as JSON
ALTER TABLE photos ADD COLUMN regions TEXT;  -- the faces that its files name, as JSON
ALTER TABLE corrected ADD COLUMN x REAL;  -- a correction of a face keeps its middle, which outlasts any face model
ALTER TABLE corrected ADD COLUMN y REAL;
ALTER TABLE corrected ADD COLUMN second REAL;
CREATE INDEX corrections_by_kind ON corrections (kind);
CREATE TABLE faces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    second REAL NOT NULL,
    x0 REAL NOT NULL, y0 REAL NOT NULL, x1 REAL NOT NULL, y1 REAL NOT NULL,
    clarity REAL NOT NULL,
    cluster INTEGER,  -- by looks alone; NULL until it has been grouped
    person INTEGER,  -- clusters under one name are one person; NULL for a lone face
    name TEXT,
    is_hidden INTEGER NOT NULL DEFAULT 0,
    vector BLOB NOT NULL
);
CREATE INDEX faces_by_photo ON faces (photo);
CREATE INDEX faces_by_person ON faces (person, name, is_hidden, photo, clarity);
CREATE INDEX faces_ungrouped ON faces (id) WHERE cluster IS NULL;

CREATE TRIGGER new_folder_is_saved AFTER INSERT ON folders BEGIN UPDATE state SET unsaved = 1; END;
CREATE TRIGGER changed_folder_is_saved AFTER UPDATE ON folders BEGIN UPDATE state SET unsaved = 1; END;
CREATE TRIGGER dropped_folder_is_saved AFTER DELETE ON folders BEGIN UPDATE state SET unsaved = 1; END;
CREATE TRIGGER new_correction_is_saved AFTER INSERT ON corrections BEGIN UPDATE state SET unsaved = 1; END;
CREATE TRIGGER undone_correction_is_saved AFTER DELETE ON corrections BEGIN UPDATE state SET unsaved = 1; END;
CREATE TRIGGER corrected_photo_is_saved AFTER INSERT ON corrected BEGIN UPDATE state SET unsaved = 1; END;
CREATE TRIGGER erased_photo_is_saved AFTER DELETE ON corrected BEGIN UPDATE state SET unsaved = 1; END;
CREATE TRIGGER moved_photo_is_saved AFTER UPDATE OF digest, path ON photos
WHEN (new.digest, new.path) != (old.digest, old.path) AND new.id IN (SELECT photo FROM corrected)
BEGIN
    UPDATE state SET unsaved = 1;
END;

UPDATE photos SET album = album;  -- fold() now parts the characters of Chinese and Japanese
INSERT INTO words (words) VALUES ('rebuild');
"""

_THIRD = """
-- Which told.json the store mirrors. A library's editions count up, and share its lineage. Two copies of one store
-- must get the same lineage here, so it is taken from the oldest photo.
ALTER TABLE state ADD COLUMN lineage TEXT;
ALTER TABLE state ADD COLUMN edition INTEGER NOT NULL DEFAULT 0;
ALTER TABLE state ADD COLUMN checksum TEXT;
UPDATE state SET lineage = (SELECT substr(digest, 1, 4) FROM photos ORDER BY id LIMIT 1);

-- Corrections that were taken back, and can be redone. They are kept apart, so that no query has to leave them out.
CREATE TABLE undone (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL, value TEXT NOT NULL, made TEXT NOT NULL,
    undone REAL NOT NULL  -- in Unix time
);
CREATE TABLE uncorrected (
    photo INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    correction INTEGER NOT NULL REFERENCES undone ON DELETE CASCADE,
    x REAL, y REAL, second REAL,
    PRIMARY KEY (photo, correction)
) WITHOUT ROWID;
CREATE INDEX uncorrected_by_correction ON uncorrected (correction);

CREATE TABLE keys (key TEXT NOT NULL UNIQUE);  -- the first is the library's own, and the others were imported
INSERT INTO keys VALUES (lower(hex(randomblob(32))));
CREATE TABLE seals (
    seal TEXT NOT NULL,  -- a keyed hash of an excluded photo's content
    folder BLOB NOT NULL,  -- the excluded one
    is_kept INTEGER NOT NULL,  -- its copies in other folders may stay
    PRIMARY KEY (seal, folder)
) WITHOUT ROWID;
CREATE INDEX seals_by_folder ON seals (folder, is_kept);
CREATE TABLE stamps (
    stamp TEXT PRIMARY KEY,  -- a keyed hash of a private file's path, size and times, so that it is read only once
    seal TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE withheld (
    path BLOB NOT NULL,  -- a folder with a copy of an excluded photo
    seal TEXT NOT NULL,
    PRIMARY KEY (path, seal)
) WITHOUT ROWID;

CREATE TRIGGER new_seal_is_saved AFTER INSERT ON seals BEGIN UPDATE state SET unsaved = 1; END;
CREATE TRIGGER changed_seal_is_saved AFTER UPDATE ON seals BEGIN UPDATE state SET unsaved = 1; END;
CREATE TRIGGER expired_undo_is_saved AFTER DELETE ON undone BEGIN UPDATE state SET unsaved = 1; END;
CREATE TRIGGER erased_undo_is_saved AFTER DELETE ON uncorrected BEGIN UPDATE state SET unsaved = 1; END;

ALTER TABLE photos ADD COLUMN is_preview INTEGER NOT NULL DEFAULT 0;  -- a still stands in for its original

-- Format 2 took a decoder that Ctrl-C had stopped for one that had crashed. These files are read again.
UPDATE files SET signature = ''
WHERE path IN (SELECT file FROM skipped WHERE reason = 'damaged video (its decoder crashed or hung)');
"""

MIGRATIONS = (_FIRST, _SECOND, _THIRD)
