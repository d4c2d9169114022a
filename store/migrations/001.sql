-- One narrow row a run, so that a filter can scan them all quickly.
CREATE TABLE runs (
  seq           INTEGER PRIMARY KEY, -- the order in which runs were first saved
  id            TEXT NOT NULL UNIQUE,
  pinned        INTEGER NOT NULL DEFAULT 0,
  saved_ms      INTEGER NOT NULL,
  started_ms    INTEGER NOT NULL,
  agent         TEXT NOT NULL,
  agent_version TEXT NOT NULL,
  task          TEXT NOT NULL,
  source        TEXT NOT NULL,
  evaluation    TEXT NOT NULL,
  variant       TEXT NOT NULL,
  outcome       TEXT NOT NULL,
  cause         TEXT NOT NULL,
  loops         INTEGER NOT NULL,
  violations    INTEGER NOT NULL,
  trial         INTEGER,
  succeeded     INTEGER,
  total         REAL,
  process       REAL,
  result        REAL,
  steps         INTEGER NOT NULL,
  tool_calls    INTEGER NOT NULL,
  episodes      INTEGER NOT NULL,
  recovered     INTEGER NOT NULL,
  duration_ms   INTEGER,
  input_tokens  INTEGER,
  output_tokens INTEGER,
  usd           REAL,
  rubric        TEXT NOT NULL
) STRICT;

-- Finds an evaluation's runs, and counts facets without sorting or reading the table.
CREATE INDEX runs_by_label ON runs (evaluation, variant, agent, agent_version, task, source, outcome, cause,
                                    started_ms, loops, violations, pinned);

-- The long columns come last, so that reading the short ones skips them.
CREATE TABLE documents (
  seq       INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  title     TEXT NOT NULL,
  problem   TEXT NOT NULL,
  tools     INTEGER,       -- texts.id of the tool definitions
  prompts   TEXT NOT NULL, -- JSON list: texts.id of each system message, in order
  scorecard TEXT NOT NULL,
  run       TEXT NOT NULL
) STRICT;

-- System prompts and tool definitions, stored once however many runs use them.
CREATE TABLE texts (
  id     INTEGER PRIMARY KEY,
  sha256 BLOB NOT NULL UNIQUE,
  body   TEXT NOT NULL
) STRICT;

-- The search index: the sorted 32-bit hashes of a run's words.
CREATE TABLE words (
  seq    INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  hashes BLOB NOT NULL
) STRICT;

CREATE TABLE earlier_scorecards (
  id          INTEGER PRIMARY KEY,
  seq         INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  replaced_ms INTEGER NOT NULL,
  scorecard   TEXT NOT NULL
) STRICT;
CREATE INDEX earlier_scorecards_by_run ON earlier_scorecards (seq);

CREATE TABLE evaluations (
  seq         INTEGER PRIMARY KEY,
  id          TEXT NOT NULL UNIQUE,
  name        TEXT NOT NULL,
  suite       TEXT NOT NULL,
  suite_hash  TEXT NOT NULL,
  command     TEXT NOT NULL, -- JSON list
  variants    TEXT NOT NULL, -- JSON list
  trials      INTEGER NOT NULL,
  planned     INTEGER NOT NULL,
  status      TEXT NOT NULL,
  started_ms  INTEGER NOT NULL,
  finished_ms INTEGER,
  options     TEXT NOT NULL  -- JSON
) STRICT;

CREATE TABLE reviews (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  seq        INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  key        TEXT NOT NULL,
  question   TEXT NOT NULL,
  reason     TEXT NOT NULL,
  choices    TEXT NOT NULL, -- JSON list
  brief      TEXT NOT NULL, -- JSON: all that the judge was shown
  verdicts   TEXT NOT NULL, -- JSON list
  created_ms INTEGER NOT NULL,
  decision   TEXT,          -- JSON; NULL while the item waits
  UNIQUE (seq, key)
) STRICT;

-- The task and rubric of each judged run, so that a decision can score it again without their files.
CREATE TABLE run_rules (
  seq  INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  text INTEGER NOT NULL -- texts.id
) STRICT;

CREATE TABLE judge_cache (
  id       INTEGER PRIMARY KEY,
  key      TEXT NOT NULL UNIQUE,
  saved_ms INTEGER NOT NULL,
  answer   TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE judge_spending (
  day    TEXT PRIMARY KEY, -- in UTC
  tokens INTEGER NOT NULL,
  usd    REAL NOT NULL
) STRICT;

-- The views are for ad-hoc queries. They cost nothing when a run is saved.
CREATE VIEW steps AS
SELECT r.id AS run_id, s.key AS step, s.value ->> 'kind' AS kind, s.value ->> 'status' AS status,
       s.value ->> 'label' AS label, s.value ->> 'name' AS tool, s.value ->> 'model' AS model,
       s.value ->> 'error_type' AS error_type, s.value -> 'arguments' AS arguments,
       s.value ->> 'result' AS result, s.value ->> 'text' AS text,
       s.value ->> 'input_tokens' AS input_tokens, s.value ->> 'output_tokens' AS output_tokens,
       round((julianday(s.value ->> 'end') - julianday(s.value ->> 'start')) * 86400000) AS duration_ms,
       s.value AS json
FROM runs r JOIN documents d USING (seq), json_each(d.run, '$.steps') s;

CREATE VIEW findings AS
SELECT r.id AS run_id, f.value ->> 'step' AS step, f.value ->> 'kind' AS kind,
       f.value ->> 'severity' AS severity, f.value ->> 'cause' AS cause, f.value ->> 'points' AS points,
       f.value ->> 'message' AS message, f.value ->> 'suggestion' AS suggestion
FROM runs r JOIN documents d USING (seq), json_each(d.scorecard, '$.findings') f
WHERE f.type = 'object';

CREATE VIEW episodes AS
SELECT r.id AS run_id, e.value ->> '$.steps[0]' AS step, e.value ->> 'layer' AS layer,
       e.value ->> 'tool' AS tool, e.value ->> 'outcome' AS outcome,
       json_array_length(e.value, '$.steps') AS attempts
FROM runs r JOIN documents d USING (seq), json_each(d.scorecard, '$.episodes') e;

CREATE VIEW checkpoints AS
SELECT r.id AS run_id, c.value ->> 'step' AS step, c.value ->> 'name' AS name,
       c.value ->> 'outcome' AS outcome, c.value ->> 'weight' AS weight
FROM runs r JOIN documents d USING (seq), json_each(d.scorecard, '$.checkpoints') c;
