-- Paths and file names are BLOBs, since they need not be valid Unicode.
-- A change to this file needs a step in migrations.py.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;  -- JSON values
INSERT INTO settings VALUES ('removals', 0);


-- Content: what the bytes of a file hold. Identical files share it. All of it is derived.

CREATE TABLE contents (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,  -- SHA-256
    look BLOB,                  -- hash of the previews, which an edit of metadata leaves as it is
    fields TEXT                 -- embedded metadata as JSON; NULL when it must be decoded again
);
CREATE INDEX contents_by_look ON contents (look);

-- What descriptors describe: a still, a page or a keyframe. Columns hold these ids for good.
CREATE TABLE pictures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    content INTEGER NOT NULL REFERENCES contents,
    position INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    UNIQUE (content, position)
);

-- A shot is known by its cover, the keyframe that its nodes show. Times are in seconds.
CREATE TABLE shots (
    cover INTEGER PRIMARY KEY REFERENCES pictures ON DELETE CASCADE,
    start REAL NOT NULL,
    end REAL NOT NULL
);
CREATE TABLE keyframes (
    picture INTEGER PRIMARY KEY REFERENCES pictures ON DELETE CASCADE,
    cover INTEGER NOT NULL,  -- of its shot; a cover is a keyframe too
    moment REAL NOT NULL,
    UNIQUE (cover, moment, picture)
);


-- Catalogue: everything that can be found or described is a node.

CREATE TABLE nodes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    parent INTEGER REFERENCES nodes,  -- the part-of link: a folder, a file, or a unit above a unit
    position INTEGER,                 -- among the parts of its parent, where they are ordered
    picture INTEGER REFERENCES pictures,
    shown INTEGER NOT NULL DEFAULT 1,
    revision INTEGER NOT NULL DEFAULT 0,
    unit INTEGER REFERENCES nodes,    -- of a file: the description unit that it is filed under
    above INTEGER AS (ifnull(unit, parent))  -- from which it inherits fields
);
CREATE INDEX nodes_by_parent ON nodes (parent, position);
CREATE INDEX nodes_by_above ON nodes (above);
CREATE INDEX nodes_by_unit ON nodes (unit) WHERE unit NOT NULL;
CREATE INDEX nodes_by_picture ON nodes (picture);
CREATE INDEX nodes_by_revision ON nodes (revision);

-- Searching processes keep the nodes in arrays. These triggers tell them what to read again.
CREATE TRIGGER node_added AFTER INSERT ON nodes BEGIN
    UPDATE nodes SET revision = (SELECT max(revision) + 1 FROM nodes) WHERE id = new.id;
END;
CREATE TRIGGER node_changed AFTER UPDATE OF kind, parent, unit, picture, shown ON nodes BEGIN
    UPDATE nodes SET revision = (SELECT max(revision) + 1 FROM nodes) WHERE id = new.id;
END;
CREATE TRIGGER node_removed AFTER DELETE ON nodes BEGIN
    UPDATE settings SET value = value + 1 WHERE name = 'removals';
END;

-- Every other relation. A RAW file is a 'manifestation' of its JPEG's item, which is derived.
-- People make the rest: an item is a 'member' of an album, or 'distinct' from a seeming copy,
-- and the copy that they chose as the 'best' links to itself.
CREATE TABLE links (
    source INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    type TEXT NOT NULL,
    target INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    position INTEGER,
    PRIMARY KEY (source, type, target)
) WITHOUT ROWID;
CREATE INDEX links_by_target ON links (target, type);

-- The files that people have joined as one item, or parted: those are alone in their `work`.
CREATE TABLE manifestations (
    node INTEGER PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
    work INTEGER NOT NULL,      -- a number that the files of one item share
    position INTEGER NOT NULL,  -- the first that is present stands for them all
    role TEXT
);
CREATE INDEX manifestations_by_work ON manifestations (work, position);

-- People's own schemes of description.
CREATE TABLE schemes (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    levels TEXT NOT NULL  -- JSON: the permitted parents of each level
);

CREATE TABLE searches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    request TEXT NOT NULL  -- JSON
);

CREATE TABLE fields (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- tells the history when it came, so never use one again
    node INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    name TEXT NOT NULL,
    source INTEGER NOT NULL,  -- catalogue.values.Source
    wins INTEGER NOT NULL,    -- whether no higher source has a value for this node and name
    value,                    -- NULL where a person has cleared the field
    folded TEXT,              -- the tokens of a text
    low REAL,                 -- a number, or the first and last second of a date
    high REAL
);
CREATE INDEX fields_by_node ON fields (node, name);
CREATE INDEX fields_by_name ON fields (name, low, high, node, wins) WHERE wins;

-- Values arrive folded, so the tokenizer has only to split at spaces.
CREATE VIRTUAL TABLE words USING fts5 (
    folded, content = fields, content_rowid = id, tokenize = ascii, columnsize = 0
);
INSERT INTO words (words, rank) VALUES ('hashsize', 32000000);  -- fewer merges in an import
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (words, row);
CREATE TRIGGER field_added AFTER INSERT ON fields WHEN new.folded NOT NULL BEGIN
    INSERT INTO words (rowid, folded) VALUES (new.id, new.folded);
END;
CREATE TRIGGER field_removed AFTER DELETE ON fields WHEN old.folded NOT NULL BEGIN
    INSERT INTO words (words, rowid, folded) VALUES ('delete', old.id, old.folded);
END;

-- What people remark. See catalogue/comments.
CREATE TABLE comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    node INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,  -- if timed, the recording's file
    author TEXT,
    created TEXT NOT NULL,
    edited TEXT,
    text TEXT NOT NULL,
    box TEXT,     -- JSON, in shares of the picture
    start REAL,
    end REAL,
    field TEXT,   -- that it quotes
    anchor TEXT,  -- JSON: the quote, what stood before and after it, and its offset
    mark TEXT,
    name TEXT,
    said TEXT NOT NULL,  -- the text, the name and the quote, folded
    named TEXT NOT NULL,
    quoted TEXT NOT NULL,
    low REAL,     -- the first and last second of a marked date
    high REAL
);
CREATE INDEX comments_by_node ON comments (node);
CREATE VIRTUAL TABLE words_of_comments USING fts5 (
    said, named, quoted, content = comments, content_rowid = id, tokenize = ascii, columnsize = 0
);
CREATE TRIGGER comment_added AFTER INSERT ON comments BEGIN
    INSERT INTO words_of_comments (rowid, said, named, quoted)
    VALUES (new.id, new.said, new.named, new.quoted);
    UPDATE nodes SET shown = shown WHERE id = new.node;
END;
CREATE TRIGGER comment_changed AFTER UPDATE ON comments BEGIN
    INSERT INTO words_of_comments (words_of_comments, rowid, said, named, quoted)
    VALUES ('delete', old.id, old.said, old.named, old.quoted);
    INSERT INTO words_of_comments (rowid, said, named, quoted)
    VALUES (new.id, new.said, new.named, new.quoted);
    UPDATE nodes SET shown = shown WHERE id = new.node;
END;
CREATE TRIGGER comment_removed AFTER DELETE ON comments BEGIN
    INSERT INTO words_of_comments (words_of_comments, rowid, said, named, quoted)
    VALUES ('delete', old.id, old.said, old.named, old.quoted);
    UPDATE nodes SET shown = shown WHERE id = old.node;
END;

-- The controlled vocabulary of tags. See catalogue/vocabulary.
CREATE TABLE terms (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uri TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    folded TEXT NOT NULL,
    note TEXT NOT NULL,
    edited INTEGER NOT NULL  -- by a person, so that an import leaves it alone
);
CREATE INDEX terms_by_name ON terms (folded);
CREATE TABLE term_labels (
    term INTEGER NOT NULL REFERENCES terms ON DELETE CASCADE,
    text TEXT NOT NULL,  -- the term's name is one of them
    kind TEXT NOT NULL,  -- core.terms.LabelKind
    language TEXT NOT NULL,
    folded TEXT NOT NULL,
    PRIMARY KEY (term, text, kind, language)
) WITHOUT ROWID;
CREATE INDEX term_labels_by_folded ON term_labels (folded);
CREATE TABLE term_links (
    term INTEGER NOT NULL REFERENCES terms ON DELETE CASCADE,
    broader INTEGER NOT NULL REFERENCES terms ON DELETE CASCADE,
    PRIMARY KEY (term, broader)
) WITHOUT ROWID;
CREATE INDEX term_links_by_broader ON term_links (broader);
-- Without the plus, SQLite would plan every query with `name = ?` anew each time that it runs.
CREATE INDEX fields_by_tag ON fields (folded, node) WHERE +name = 'tag' AND wins;

-- Imported catalogues, and what each says of a node. See catalogue/statements.
CREATE TABLE catalogues (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    place TEXT UNIQUE  -- its path or address; NULL for an upload
);
CREATE TABLE statements (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- where catalogues disagree, the highest has the say
    catalogue INTEGER NOT NULL REFERENCES catalogues,
    node INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    key TEXT NOT NULL,
    named TEXT,
    awaits TEXT,
    unit INTEGER,
    position INTEGER,
    start REAL,
    end REAL,
    fields TEXT  -- JSON; NULL where they are just the node's imported fields
);
CREATE UNIQUE INDEX statements_by_node ON statements (node, catalogue);
CREATE INDEX statements_by_catalogue ON statements (catalogue);
CREATE INDEX statements_waiting ON statements (catalogue) WHERE awaits NOT NULL;

-- What annotators found: lines of text, and faces. Fields are made from these.
CREATE TABLE annotations (
    id INTEGER PRIMARY KEY,
    picture INTEGER NOT NULL REFERENCES pictures ON DELETE CASCADE,  -- if timed, the file's own
    annotator TEXT NOT NULL,
    file INTEGER REFERENCES nodes ON DELETE CASCADE,  -- if from a sidecar, which copies lack
    field TEXT NOT NULL,
    text TEXT NOT NULL,
    boxes TEXT NOT NULL,  -- JSON, four numbers for each
    start REAL,
    end REAL,
    track TEXT
);
CREATE INDEX annotations_by_picture ON annotations (picture, start);
CREATE INDEX annotations_by_file ON annotations (file) WHERE file NOT NULL;
CREATE TABLE annotated (
    picture INTEGER NOT NULL REFERENCES pictures ON DELETE CASCADE,
    annotator TEXT NOT NULL,
    reached REAL NOT NULL,  -- seconds of a recording; infinite when all is done
    PRIMARY KEY (picture, annotator)
) WITHOUT ROWID;

-- What searches for copies have found. It is derived, and goes with its pictures.
CREATE TABLE verdicts (
    own INTEGER NOT NULL REFERENCES pictures ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES pictures ON DELETE CASCADE,
    verdict BLOB,  -- a row of numbers, or NULL where the two differ
    PRIMARY KEY (own, other)
) WITHOUT ROWID;
CREATE INDEX verdicts_by_other ON verdicts (other);
CREATE TABLE copies (
    picture INTEGER PRIMARY KEY REFERENCES pictures ON DELETE CASCADE,
    hub INTEGER NOT NULL,  -- the picture that stands for its family
    pose BLOB NOT NULL,    -- which leads to the hub
    content REAL NOT NULL,
    retoned INTEGER NOT NULL
);


-- History: see catalogue/history. It outlives the nodes that it tells of, so it references none.

CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL,            -- seconds since 1970
    author TEXT,
    summary TEXT NOT NULL,
    first_field INTEGER NOT NULL,  -- the range of the values that it added
    last_field INTEGER NOT NULL,
    undoes INTEGER REFERENCES changes ON DELETE SET NULL
);
CREATE INDEX changes_by_field ON changes (last_field);
CREATE INDEX changes_by_undone ON changes (undoes) WHERE undoes NOT NULL;

CREATE TABLE past_fields (
    field INTEGER NOT NULL,  -- the id that it had
    node INTEGER NOT NULL,
    name TEXT NOT NULL,
    source INTEGER NOT NULL,
    value,
    until INTEGER NOT NULL   -- the change that deleted it
);
CREATE INDEX past_fields_by_field ON past_fields (field);
CREATE INDEX past_fields_by_node ON past_fields (node);
CREATE INDEX past_fields_by_change ON past_fields (until);

CREATE TABLE changed_rows (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL,
    table_name TEXT NOT NULL,
    key TEXT NOT NULL,
    node INTEGER,
    before TEXT,  -- JSON, or NULL where there was no row
    after TEXT,
    UNIQUE (change, table_name, key)
);
CREATE INDEX changed_rows_by_node ON changed_rows (node);
CREATE TABLE added_rows (
    change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    table_name TEXT NOT NULL,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL
);


-- Accounts, and who sees what. None of it is in the history, so no undo can open anything.

INSERT INTO settings VALUES ('access', 0);  -- counts the changes that alter what someone sees

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE,  -- the name, with case folded
    role TEXT NOT NULL,
    password TEXT              -- Argon2id; NULL for an account that has only tokens
);
CREATE TABLE credentials (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    digest BLOB NOT NULL UNIQUE,  -- SHA-256 of the secret
    label TEXT,                   -- of an API token; NULL for a browser's session
    created REAL NOT NULL,        -- seconds since 1970
    expires REAL
);

CREATE TABLE published (
    node INTEGER PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
    start INTEGER  -- of a folder: where its own name starts in its path, in bytes from 1
);
CREATE TABLE shares (  -- links for IIIF viewers
    node INTEGER PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
    key TEXT NOT NULL UNIQUE,
    is_full INTEGER NOT NULL
);
CREATE TABLE published_fields (name TEXT PRIMARY KEY) WITHOUT ROWID;

-- A restriction outlives its collection, and so references no node.
CREATE TABLE restrictions (collection INTEGER PRIMARY KEY);
CREATE TABLE admitted (
    collection INTEGER NOT NULL REFERENCES restrictions ON DELETE CASCADE,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    PRIMARY KEY (collection, account)
) WITHOUT ROWID;
-- What it covers, with all below: the collection, and whatever has moved out of it.
CREATE TABLE restricted (
    node INTEGER NOT NULL,
    collection INTEGER NOT NULL REFERENCES restrictions ON DELETE CASCADE,
    PRIMARY KEY (node, collection)
) WITHOUT ROWID;
CREATE INDEX restricted_by_collection ON restricted (collection);
-- By which a restricted folder is known when it is renamed, or removed and added again.
CREATE TABLE restricted_folders (
    collection INTEGER NOT NULL REFERENCES restrictions ON DELETE CASCADE,
    path_hash BLOB NOT NULL,
    inode TEXT,
    PRIMARY KEY (collection, path_hash)
) WITHOUT ROWID;

CREATE TRIGGER restricted_node_moves BEFORE UPDATE OF parent, unit ON nodes
WHEN (old.parent != ifnull(new.parent, 0) OR old.unit != ifnull(new.unit, 0))
AND EXISTS (SELECT 1 FROM restrictions) BEGIN
    INSERT INTO restricted SELECT old.id, collection FROM restricted WHERE node IN (
        WITH RECURSIVE line (node) AS (
            SELECT nullif(old.parent, new.parent) UNION SELECT nullif(old.unit, new.unit)
            UNION SELECT parent FROM line JOIN nodes ON id = node
        )
        SELECT node FROM line
    ) EXCEPT SELECT node, collection FROM restricted WHERE node = old.id;
END;
CREATE TRIGGER member_leaves AFTER DELETE ON links
WHEN old.type = 'member' AND (old.target IN (SELECT node FROM published)
OR old.target IN (SELECT node FROM shares)
OR old.target IN (SELECT collection FROM restrictions)) BEGIN
    INSERT INTO restricted SELECT old.source, collection FROM restricted WHERE node = old.target
    EXCEPT SELECT node, collection FROM restricted WHERE node = old.source;
    UPDATE settings SET value = value + 1 WHERE name = 'access';
END;
CREATE TRIGGER member_is_replaced AFTER UPDATE OF source ON links WHEN old.type = 'member' BEGIN
    INSERT INTO restricted SELECT old.source, collection FROM restricted WHERE node = old.target
    EXCEPT SELECT node, collection FROM restricted WHERE node = old.source;
    UPDATE settings SET value = value + 1 WHERE name = 'access';
END;
CREATE TRIGGER member_joins AFTER INSERT ON links
WHEN new.type = 'member' AND (new.target IN (SELECT node FROM published)
OR new.target IN (SELECT node FROM shares)
OR new.target IN (SELECT collection FROM restrictions)) BEGIN
    UPDATE settings SET value = value + 1 WHERE name = 'access';
END;


-- The file system: what to look at, what was seen there, and which node each file is.

CREATE TABLE roots (path BLOB PRIMARY KEY, is_file INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE exclusions (
    path BLOB NOT NULL,  -- the folder below which the pattern applies
    pattern BLOB NOT NULL,
    PRIMARY KEY (path, pattern)
) WITHOUT ROWID;
-- What was removed from inside a root. Its inode follows it when a folder above is renamed.
CREATE TABLE removed (
    path BLOB NOT NULL,       -- of the folder that holds it
    name_hash BLOB NOT NULL,  -- so that the name is not kept
    inode TEXT NOT NULL,
    PRIMARY KEY (path, name_hash)
) WITHOUT ROWID;

CREATE TABLE folders (
    node INTEGER PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
    path BLOB NOT NULL UNIQUE,
    signature BLOB,  -- of the last listing; NULL forces a comparison
    joint TEXT,      -- 'mount' or 'link' where its contents can be absent without being deleted
    offline INTEGER NOT NULL DEFAULT 0,
    problem TEXT     -- why, on the topmost offline folder
);

-- Each name in a folder's last listing. The pending ones are the queue of work.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    folder INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    name BLOB NOT NULL,
    stamp TEXT NOT NULL,     -- changes whenever the file or one of its sidecars does
    identity TEXT NOT NULL,  -- survives a rename
    sidecars TEXT NOT NULL,  -- JSON list of names
    state TEXT NOT NULL,     -- ingest.entries.State
    reason TEXT,
    UNIQUE (folder, name)
);
CREATE INDEX entries_by_state ON entries (state);
CREATE INDEX entries_by_identity ON entries (identity);

CREATE TABLE files (
    node INTEGER PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
    folder INTEGER NOT NULL REFERENCES folders,
    name BLOB NOT NULL,
    stem TEXT NOT NULL,  -- folded; shared by the RAW file and the JPEG of one capture
    content INTEGER NOT NULL REFERENCES contents,
    identity TEXT NOT NULL,
    present INTEGER NOT NULL,
    home BLOB  -- hash of a path on an absent drive, from which it is only presumed to have moved
);
CREATE INDEX files_by_place ON files (folder, name);
CREATE INDEX files_by_stem ON files (folder, stem);
CREATE INDEX files_by_content ON files (content, present, name, folder);
CREATE INDEX files_by_identity ON files (identity);
CREATE INDEX files_by_home ON files (home) WHERE home NOT NULL;
CREATE INDEX files_gone ON files (node) WHERE NOT present;


-- Descriptor columns. The rows are in files; a row exists once its segment's length counts it.

CREATE TABLE segments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- names the files, so it is never used twice
    column_name TEXT NOT NULL,
    maker TEXT NOT NULL,                   -- descriptor version and model revision
    length INTEGER NOT NULL,
    checksums TEXT NOT NULL                -- JSON: CRC-32 of each file's committed bytes
);
