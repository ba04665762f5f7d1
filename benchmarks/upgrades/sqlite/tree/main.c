// Usage: main SEED ROWS.  A shop's database in memory: loads, looks up, reports, updates.
#include <sqlite3.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static sqlite3* db;
static uint64_t state, hash;

static int pick(int n) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (int)((state >> 33) % n);
}

static const char* words(int n) {
  static const char* const parts[] = {"al",  "ber", "cor", "dan", "el", "fin",
                                      "gor", "hal", "is",  "jo",  "ka", "lum"};
  static char text[256];
  char* end = text;
  while (n--) {
    for (int k = 2 + pick(3); k--;)
      for (const char* c = parts[pick(12)]; *c;) *end++ = *c++;
    *end++ = n ? ' ' : 0;
  }
  return text;
}

static void fail(void) {
  fprintf(stderr, "%s\n", sqlite3_errmsg(db));
  exit(1);
}

static sqlite3_stmt* prepare(const char* sql) {
  sqlite3_stmt* s;
  if (sqlite3_prepare_v2(db, sql, -1, &s, 0)) fail();
  return s;
}

static void drain(sqlite3_stmt* s) {
  int status;
  while ((status = sqlite3_step(s)) == SQLITE_ROW)
    for (int i = 0; i < sqlite3_column_count(s); ++i)
      for (const unsigned char* c = sqlite3_column_text(s, i); c && *c; ++c) hash = hash * 31 + *c;
  if (status != SQLITE_DONE) fail();
  sqlite3_reset(s);
}

static void run(const char* format, ...) {
  va_list list;
  va_start(list, format);
  char* sql = sqlite3_vmprintf(format, list);
  va_end(list);
  sqlite3_stmt* s = prepare(sql);
  drain(s);
  sqlite3_finalize(s);
  sqlite3_free(sql);
}

int main(int argc, char** argv) {
  state = atoi(argv[1]);
  int rows = atoi(argv[2]), people = rows / 4;
  sqlite3_open(":memory:", &db);
  run("CREATE TABLE person(id INTEGER PRIMARY KEY, name TEXT, city INT, info TEXT)");
  run("CREATE TABLE sale(id INTEGER PRIMARY KEY, person INT, cents INT, day INT, note TEXT)");
  run("CREATE INDEX sale_person ON sale(person, day)");
  run("CREATE INDEX person_name ON person(name)");
  run("BEGIN");
  for (int i = 0; i < people; ++i) {
    int city = pick(60), age = 18 + pick(60), tag = pick(9);
    run("INSERT INTO person VALUES(%d, %Q, %d, json_object('age', %d, 'tags', json_array(%d, "
        "'x')))",
        i, words(2), city, age, tag);
  }
  sqlite3_stmt* s = prepare("INSERT INTO sale(person, cents, day, note) VALUES(?, ?, ?, ?)");
  for (int i = 0; i < rows * 2; ++i) {
    sqlite3_bind_int(s, 1, pick(people));
    sqlite3_bind_int(s, 2, pick(100000));
    sqlite3_bind_int(s, 3, pick(730));
    sqlite3_bind_text(s, 4, words(1 + pick(6)), -1, SQLITE_TRANSIENT);
    drain(s);
  }
  sqlite3_finalize(s);
  run("COMMIT");
  run("CREATE INDEX sale_day ON sale(day)");
  s = prepare(
      "SELECT name, cents, note FROM person JOIN sale ON sale.person = person.id WHERE person.id = "
      "? "
      "ORDER BY day, sale.id");
  for (int i = 0; i < people; ++i) {
    sqlite3_bind_int(s, 1, pick(people));
    drain(s);
  }
  sqlite3_finalize(s);
  for (int i = 0; i < people / 2; ++i) {
    int day = pick(730);
    run("SELECT count(*), max(cents) FROM sale s JOIN person p ON p.id = s.person WHERE day = %d "
        "AND city < %d",
        day, pick(60));
  }
  for (int i = 0; i < 3; ++i) {
    run("SELECT city, count(*), sum(cents) FROM sale JOIN person ON person.id = sale.person GROUP "
        "BY 1 ORDER BY 3, 1");
    run("SELECT count(*) FROM sale WHERE note LIKE '%%%q%%'", words(1));
    run("SELECT DISTINCT substr(upper(note), 1, 6) FROM sale WHERE cents > %d ORDER BY 1",
        50000 + pick(9999));
    run("SELECT json_extract(info, '$.age') a, count(*) FROM person GROUP BY a ORDER BY a");
    run("SELECT id, sum(cents) OVER (PARTITION BY person ORDER BY id) FROM sale WHERE day < 90 "
        "ORDER BY id");
    run("SELECT name FROM person WHERE id IN (SELECT person FROM sale WHERE cents < %d) ORDER BY 1",
        2000 + pick(999));
    run("UPDATE sale SET cents = cents + 1, day = day + 1 WHERE id %% 7 = %d", pick(7));
    run("DELETE FROM sale WHERE id %% 23 = %d", pick(23));
    printf("%016lx\n", hash);
  }
  return sqlite3_close(db);
}
