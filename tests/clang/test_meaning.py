"""What libclang knows and tokens cannot, and what the two must agree on."""

from support import write_files
from support.clang import exact_metrics, pick, write_database, write_project

PLAIN = {
    "shape.h": """#pragma once
namespace geo {
inline namespace v2 { struct Point { int x, y; }; }
typedef struct { int red; struct Tint { int hue; } tint; } Colour;
template <class T> struct Box { T held; T get() const { return held; } void put(T); };
template <class T> void Box<T>::put(T value) { this->held = value; }
template <> struct Box<bool> { bool get() const { return true; } };
#define BEGIN_C extern "C" {
#define END_C }
BEGIN_C int version(); END_C
class Shape {  // naïve
 public:
  Shape(int sides);
  Shape(const Shape&) = delete;
  ~Shape();
  virtual int area() const = 0;
  explicit operator bool() const { return sides_ > 0 && scale_; }
  friend bool operator==(const Shape& a, const Shape& b) { return a.sides_ == b.sides_; }
  friend class Canvas;
  struct Edge;
 protected:
  void grow(Point by);
  union { int sides_; unsigned raw_; };
  int scale_ = 1;
  static int count_;
};
class Canvas { Box<Colour> ink; };
}
""",
    "shape.cc": """#include "shape.h"
template <class T> T twice(T value) { return value.doubled(); }
template <class T> T zero();
namespace geo {
template struct Box<int>;
struct Shape::Edge { int length(); };
int Shape::Edge::length() { return zero<int>(); }
Shape::Shape(int sides) : sides_(sides) { ++count_; }
Shape::~Shape() = default;
void Shape::grow(Point by) {
  struct Step { int of(int n) { return n ? 1 : 0; } };
  for (int i = 0; i < by.x; ++i) scale_ += Step().of(area());
}
namespace { struct Square : Shape { using Shape::Shape; int area() const override; }; }
int Square::area() const try { return [this] { return scale_; }(); } catch (...) { return 0; }
}
""",
}


def without_engine(rows):
    return [{column: row[column] for column in row if column != "engine"} for row in rows]


def test_both_engines_agree_on_plain_code(cli, tmp_path):
    write_project(tmp_path, PLAIN)
    for level in ("class", "function", "file"):
        exact = exact_metrics(cli, tmp_path, "--level", level)
        tokens = cli("metrics", tmp_path, "--level", level, "--format=csv")
        assert set(exact.column("engine")) == {"libclang"}
        assert without_engine(exact.rows) == tokens.rows


def test_line_endings_and_encodings_change_nothing(cli, tmp_path):
    clean = exact_metrics(cli, write_project(tmp_path / "clean", PLAIN))
    saved = {
        "shape.h": PLAIN["shape.h"].replace("\n", "\r\n").encode("latin-1"),
        "shape.cc": PLAIN["shape.cc"].replace("\n", "\r\n").encode("utf-8-sig"),
    }
    assert exact_metrics(cli, write_project(tmp_path / "saved", saved)).rows == clean.rows


def test_bases_are_followed_through_macros_and_templates(cli, tmp_path):
    source = """
struct Root {};
struct Other {};
#define PARENT(name) name
template <bool First, class A, class B> struct Choose { using type = B; };
struct ByMacro : PARENT(Root) {};
struct ByChoice : Choose<false, Other, ByMacro>::type {};
struct ByFlag : CHOSEN {};
"""
    write_project(tmp_path, {"a.cc": source}, "-DCHOSEN=ByChoice")
    found = pick(exact_metrics(cli, tmp_path), "dit", "noc")
    assert [found[name] for name in ("Root", "Other", "ByChoice", "ByFlag")] == [
        (0, 1),
        (0, 0),
        (2, 1),
        (3, 0),
    ]


def test_the_projects_macros_make_classes_and_methods_and_others_do_not(cli, tmp_path):
    write_files(tmp_path, {"qt/object.h": "#define OBJECT struct Signal {}; void meta();\n"})
    source = """#include <object.h>
#define ERROR(name) struct name##Error : Error { int code(); };
#define ALL ERROR(Read) ERROR(Write)
#define GETTER(name) int name() const { return 0; }
#define TEST(name) struct name##Test { void run(); }; void name##Test::run()
struct Error { OBJECT GETTER(size) };
ERROR(Parse)
ALL
#define TAGGED(x) [] { struct Tag {}; return x; }()
TEST(Sum) { if (TAGGED(true)) {} }
"""
    project = write_project(tmp_path / "app", {"a.cc": source}, f"-I{tmp_path}/qt")
    assert pick(exact_metrics(cli, project), "line", "nom", "dit", "noc") == {
        "Error": (6, 1, 0, 3),
        "ParseError": (7, 1, 1, 0),
        "ReadError": (8, 1, 1, 0),
        "WriteError": (8, 1, 1, 0),
    }
    assert list(pick(exact_metrics(cli, project, "--level=function"), "cc").values()) == [2]


def test_a_local_name_is_neither_the_field_nor_the_class_that_it_hides(cli, tmp_path):
    source = """
#define CHECK(x) (void)(x)
struct Timer {};
int now();
struct Clock {
  int ticks;
  using Count = int;
  int read() { CHECK(now()); return Count(ticks); }
  int scale(int ticks, int Timer) { return ticks * Timer; }
};
"""
    write_project(tmp_path, {"a.cc": source})
    assert pick(exact_metrics(cli, tmp_path), "lcom", "ce", "rfc")["Clock"] == (1, 0, 3)


def test_the_include_path_decides_between_equal_names(cli, tmp_path):
    header = "struct Widget { int draw(int); };\n"
    source = """#include <widget.h>
int Widget::draw(int n) { return n ? 1 : 2; }
struct Button : Widget {};
"""
    files = {"near/widget.h": header, "far/widget.h": header, "near/button.cc": source}
    write_project(tmp_path, files, "-I ../far")
    rows = exact_metrics(cli, tmp_path).rows
    assert [
        (r["path"], r["wmc"], r["noc"], r["engine"]) for r in rows if r["name"] == "Widget"
    ] == [
        ("far/widget.h", "2", "1", "libclang"),
        ("near/widget.h", "0", "0", "tokens"),
    ]


def test_inactive_branches_are_read_by_tokens_and_nothing_counts_twice(cli, tmp_path):
    source = """
struct File {
#ifdef NEVER_SET
  int handle();
  int size() { return 0; }
#else
  int size() { return big ? 2 : 1; }
#endif
  bool big;
};
#ifdef NEVER_SET
struct WindowsFile : File {};
#define check(x) x
int File::handle() { return check(big) || size(); }
#endif
"""
    write_project(tmp_path, {"a.cc": source})
    assert pick(exact_metrics(cli, tmp_path), "nom", "rfc", "wmc", "noc", "engine") == {
        "File": (2, 2, 4, 1, "libclang"),
        "WindowsFile": (0, 0, 0, 0, "tokens"),
    }


def test_a_header_reached_by_several_paths_is_one_file(cli, tmp_path):
    paths = ("lib/a.h", "./lib/../lib/a.h", "link/a.h")
    files = {
        "lib/a.h": "#ifndef A_H\n#define A_H\nstruct A { int f() { return 0; } };\n#endif\n",
        "b.cc": "".join(f'#include "{path}"\n' for path in paths) + "struct B : A {};\n",
    }
    write_project(tmp_path, files)
    (tmp_path / "link").symlink_to("lib")
    assert pick(exact_metrics(cli, tmp_path), "nom", "noc", "engine")["A"] == (1, 1, "libclang")


def test_a_class_may_end_in_either_branch(cli, tmp_path):
    source = "struct Command {\n  int kind;\n#ifdef NEVER_SET\n};\n#else\n} command;\n#endif\n"
    write_project(tmp_path, {"a.cc": source})
    assert pick(exact_metrics(cli, tmp_path), "nof", "engine") == {"Command": (1, "libclang")}


def test_a_file_included_inside_a_class_holds_its_methods(cli, tmp_path):
    files = {
        "a.cc": 'namespace io { struct Port {\n#include "port.icc"\n}; }\n',
        "port.icc": "int open(int mode) { return mode ? 1 : 0; }\n",
    }
    write_project(tmp_path, files)
    assert pick(exact_metrics(cli, tmp_path), "nom", "wmc") == {"io::Port": (1, 2)}


def test_a_header_only_library_is_read_through_one_of_its_tests(cli, tmp_path):
    files = {
        "lib.h": "struct Lib {};\n",
        "tests/a_test.cc": '#include "../lib.h"\n#error does not compile\n',
        "tests/b_test.cc": '#include "../lib.h"\n',
        "tests/c_test.cc": '#include "../lib.h"\n#error never parsed\n',
    }
    outcome = exact_metrics(cli, write_project(tmp_path, files))
    assert pick(outcome, "engine") == {"Lib": "libclang"}
    assert "a_test" in outcome.err
    assert "c_test" not in outcome.err


def test_a_unity_build_covers_its_sources(cli, tmp_path):
    project = write_files(tmp_path / "app", {"a.cc": "struct A {};\n", "b.py": "class B: pass\n"})
    write_files(tmp_path, {"unity.cc": f'#include "{project}/a.cc"\n'})
    write_database(project, ["../unity.cc"])
    assert pick(exact_metrics(cli, project), "engine") == {"A": "libclang", "B": "tokens"}
