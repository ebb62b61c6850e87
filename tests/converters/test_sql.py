import pytest

from ontokeep.converters import read_schema, read_schema_text

SHOP = """shop; item; shop.id: integer required key; item.id: integer required key;
    item.state: string required ['new', 'used']; item -shop-> shop one"""
DUMPS = {
    "postgres": """-- PostgreSQL database dump
\\restrict abc
CREATE TYPE public.state AS ENUM ('new', 'used');
CREATE FUNCTION public.f() RETURNS void AS $_$ CREATE TABLE ghost (a int); $_$ LANGUAGE sql;
CREATE TABLE public.shop (id integer NOT NULL);
CREATE TABLE public.item (id bigint DEFAULT nextval('s'::regclass) NOT NULL, state public.state NOT NULL, shop_id int);
COMMENT ON TABLE public.item IS 'It''s for sale.';
COPY public.shop (id) FROM stdin;
it's data; CREATE TABLE ghost (a int);
\\.
ALTER TABLE ONLY public.shop ADD CONSTRAINT a PRIMARY KEY (id);
ALTER TABLE ONLY public.item ADD CONSTRAINT b PRIMARY KEY (id);
ALTER TABLE ONLY public.item ADD CONSTRAINT c FOREIGN KEY (shop_id) REFERENCES public.shop(id) ON DELETE SET NULL;""",
    "mysql": """/*!40101 SET NAMES utf8 */;
# it's a comment
DROP TABLE IF EXISTS `shop`;
CREATE TABLE `shop` (`id` int(11) unsigned NOT NULL AUTO_INCREMENT, PRIMARY KEY (`id`)) ENGINE=InnoDB;
INSERT INTO `shop` VALUES ('it\\'s; CREATE TABLE ghost (a int);');
CREATE TABLE IF NOT EXISTS `item` (
  `id` int NOT NULL, `state` enum('new','used') CHARACTER SET utf8 NOT NULL, `shop_id` int DEFAULT NULL,
  KEY `name` (`shop_id`), KEY date (`state`(3)) USING BTREE
) ENGINE=InnoDB COMMENT='It\\'s for sale.';
ALTER TABLE `item` ADD PRIMARY KEY (`id`), ADD CONSTRAINT `c` FOREIGN KEY (`shop_id`) REFERENCES `shop` (`id`);
ALTER TABLE `item` MODIFY `id` int(11) NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=5;""",
    "sqlite": """PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE IF NOT EXISTS "shop" ([id] INTEGER PRIMARY KEY AUTOINCREMENT);
INSERT INTO shop VALUES('C:\\');
CREATE TABLE 'item' (`id` INTEGER, state TEXT NOT NULL CHECK (state IN ('new', 'used')), shop_id,
  PRIMARY KEY (id) FOREIGN KEY (shop_id) REFERENCES SHOP) WITHOUT ROWID;
CREATE TABLE sqlite_sequence(name,seq);
COMMIT;""",
    "sql server": """SET ANSI_NULLS ON
GO
CREATE TABLE [dbo].[shop]([id] [int] IDENTITY(1,1) NOT NULL,
 CONSTRAINT [a] PRIMARY KEY CLUSTERED ([id] ASC) WITH (PAD_INDEX = OFF) ON [PRIMARY]) ON [PRIMARY]
CREATE TABLE [dbo].[item]([id] [int] PRIMARY KEY, [state] [nvarchar](max) NOT NULL, [shop_id] [int] NULL,)
GO
ALTER TABLE [dbo].[item] ADD DEFAULT (N'new') FOR [state]
GO
ALTER TABLE [dbo].[item] WITH CHECK ADD CONSTRAINT [c] FOREIGN KEY([shop_id]) REFERENCES [dbo].[shop] ([id])
GO
ALTER TABLE [dbo].[item] CHECK CONSTRAINT [c]
GO
ALTER TABLE [dbo].[item] WITH NOCHECK ADD CHECK (([state]=N'new' OR [state]='used'))
GO
EXEC sys.sp_addextendedproperty @name=N'MS_Description', @value=N'It''s for sale.' , @level0type=N'SCHEMA',
  @level0name=N'dbo', @level1type=N'TABLE',@level1name=N'item'
GO""",
    "oracle": """rem it's the script to create table ghost (a int)
Prompt Create table shop
CREATE TABLE hr.shop (id NUMBER(6) CONSTRAINT nn NOT NULL ENABLE) ORGANIZATION INDEX;
CREATE TABLE item (id NUMBER(6,0), state VARCHAR2(4 BYTE), shop_id NUMBER) TABLESPACE users
/
ALTER TABLE item MODIFY (state NOT NULL ENABLE);
ALTER TABLE shop ADD CONSTRAINT a PRIMARY KEY (id) USING INDEX;
ALTER TABLE item ADD (CONSTRAINT b PRIMARY KEY (id), CONSTRAINT c FOREIGN KEY (shop_id) REFERENCES shop,
  CONSTRAINT d CHECK (state IN ('new', 'used')));
COMMENT ON TABLE item IS 'It''s for sale.';""",
}


@pytest.mark.parametrize("dialect", DUMPS)
def test_dumps_agree(converts, dialect):
    item = converts(DUMPS[dialect], "sql", SHOP).ontology.types[1]
    assert item.description == (None if dialect == "sqlite" else "It's for sale.")


ENDS = "CREATE TABLE a (); CREATE TABLE b ();"
CASES = {
    "a join table": (
        ENDS + "CREATE TABLE ab (a_id int REFERENCES a, b_id int REFERENCES b, since date, PRIMARY KEY (a_id, b_id));",
        "a; b; a -ab-> b; ab.since: date",
    ),
    "two foreign keys that are not the key": (
        ENDS + "CREATE TABLE ab (id int PRIMARY KEY, a_id int REFERENCES a, b_id int REFERENCES b);",
        "a; b; ab; ab.id: integer required key; ab -a-> a one; ab -b-> b one",
    ),
    "a key over two columns is no key of either": (
        "CREATE TABLE a (x int, y int, UNIQUE (x, y));",
        "a; a.x: integer; a.y: integer",
    ),
    "columns named like keywords": (
        "CREATE TABLE a (\nkey varchar(9),\nprompt text,\nremark text,\ncomment text,\n"
        "index int,\nexec int, end date);",
        "a; a.key: string; a.prompt: string; a.remark: string; a.comment: string; a.index: integer; a.exec: integer;"
        "a.end: date",
    ),
    "postgres types": (
        "CREATE TABLE a (t text[], w timestamp(3) with time zone NOT NULL, d double precision, j jsonb,"
        "s varchar CHECK (((s)::text = ANY ((ARRAY['x'::character varying, 'y'::character varying])::text[]))));",
        "a; a.t: string[]; a.w: datetime required; a.d: float; a.j: any; a.s: string ['x', 'y']",
    ),
    "an array in a plain script": ("CREATE TABLE a (t text[], u int);", "a; a.t: string[]; a.u: integer"),
    "a default with commas": ("CREATE TABLE a (t text[] DEFAULT ARRAY['x', 'y']);", "a; a.t: string[]"),
    "grants and partitions are no tables or columns": (
        "GRANT CREATE SESSION, CREATE TABLE TO hr; CREATE TABLE a (); ALTER TABLE a ADD PARTITION p VALUES (1);",
        "a",
    ),
    "a routine's body does not run": (
        "CREATE TABLE [a] (x int)\nGO\nCREATE PROC p AS SELECT geography::Point(1)\nDROP TABLE a\nGO\n",
        "a; a.x: integer",
    ),
    "nor does it between delimiters": (
        "DELIMITER $$\nCREATE PROCEDURE p() BEGIN CREATE TABLE b (); END$$\nDELIMITER ;\nCREATE TABLE a ();",
        "a",
    ),
    "a migration's way back": ("CREATE TABLE a ();\n-- +goose Down\nDROP TABLE a;", "a"),
    "inheritance and partitions": (
        "CREATE TABLE a (); CREATE TABLE b () INHERITS (a); CREATE TABLE c PARTITION OF a DEFAULT;",
        "a; b < a",
    ),
    "one name in two schemas": (
        "CREATE TABLE x.a (); CREATE TABLE y.a (); CREATE TABLE y.b (ownerId int REFERENCES y.a);",
        "a; y_a; b; b -owner-> y_a one",
    ),
    "a unique index, and a partial one": (
        "CREATE TABLE a (x int, y int); CREATE UNIQUE INDEX i ON a (x); CREATE UNIQUE INDEX j ON a (y) WHERE y > 0;",
        "a; a.x: integer key; a.y: integer",
    ),
}


@pytest.mark.parametrize(("sql", "expected"), CASES.values(), ids=CASES)
def test_constructs(converts, sql, expected):
    converts(sql, "sql", expected)


def test_what_is_not_carried_is_reported():
    sql = "CREATE TABLE a (x numeric(9, 2) DEFAULT 1, y int CHECK (y > x)); CREATE VIEW v AS SELECT 1;"
    assert [str(loss).removesuffix(" has no place in the COM") for loss in read_schema_text(sql).losses] == [
        "a.x: a precision",
        "a.x: a default or generated value",
        "a (y > x): a CHECK that is no list, bound or pattern of one column",
        "v: a view",
    ]


def test_a_folder_of_migrations_ends_as_its_database_would(tmp_path, outline):
    (tmp_path / "1_start.sql").write_text("CREATE TABLE a (x int, y int); CREATE TABLE gone (z int);")
    (tmp_path / "2_add.sql").write_text("ALTER TABLE a ADD COLUMN z text, DROP COLUMN y; DROP TABLE gone;")
    (tmp_path / "10_rename.sql").write_text("ALTER TABLE a RENAME z TO w; ALTER TABLE a ALTER w SET NOT NULL;")
    assert outline(read_schema(tmp_path).ontology) == {"a", "a.x: integer", "a.w: string required"}
