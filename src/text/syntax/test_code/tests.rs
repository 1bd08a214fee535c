//! Finds and cuts tests in small files of each language.

use super::{FailedRun, OutsideUses, TestChange, TestFile};
use crate::data::Path;

fn parse(name: &str, source: &str) -> TestFile {
    TestFile::parse(&Path::new(name), source.as_bytes()).unwrap()
}

/// Returns the changed tests, each as its kind of change and the parts of its title.
fn changes(name: &str, old: &str, new: &str) -> Vec<(TestChange, String)> {
    let changed = parse(name, new).tests_changed_since(Some(&parse(name, old))).into_iter();
    changed
        .map(|(how, title)| (how, format!("{}/{}", title.scopes.join("/"), title.name.unwrap_or_default())))
        .collect()
}

/// Returns the cuts of the likeliest test, smallest first. In the output, `LINE` stands for the line marked `fails`.
fn cuts(name: &str, old: &str, new: &str, command: &str, output: &str) -> Vec<String> {
    let failing_line = new.lines().position(|line| line.ends_with(" fails")).map_or(0, |index| index + 1);
    let output = output.replace("LINE", &failing_line.to_string());
    let file = parse(name, new);
    let mut suspects =
        file.suspected_tests(Some(&parse(name, old)), &FailedRun { command, output: &output, file_name: name });
    suspects.sort_by_key(|(suspicion, _)| std::cmp::Reverse(*suspicion));
    let sources = suspects[0].1.iter().map(|focus| file.cut(Some(focus), &file.classes_named_by(command)).source());
    let sources: Vec<String> = sources.map(|source| String::from_utf8(source).unwrap()).collect();
    assert!(sources.iter().all(|source| source.matches('\n').count() == new.matches('\n').count()));
    sources.iter().map(|source| without_blank_lines(source)).collect()
}

fn without_blank_lines(source: &str) -> String {
    source.lines().filter(|line| !line.trim().is_empty()).map(|line| format!("{}\n", line.trim_end())).collect()
}

#[test]
fn added_tests_come_before_edited_ones() {
    let old = "class TestA:\n    @skip\n    def test_old(self): pass\n\ndef test_same(): pass\n";
    let new = "class TestA:\n    def test_old(self): pass\n\ndef test_same():  pass\ndef test_new(): pass\n";
    let expected = [(TestChange::Added, "/test_new".into()), (TestChange::Edited, "TestA/test_old".into())];
    assert_eq!(changes("test_a.py", old, new), expected);
}

#[test]
fn a_new_row_of_a_shared_table_leads_to_its_test() {
    let file = |rows| {
        format!(
            "package a\nvar rows = []int{{{rows}}}\nfunc all() []int {{ return rows }}\nfunc TestA(t *T) {{ all() }}\nfunc TestB(t *T) {{}}\n"
        )
    };
    assert_eq!(changes("a_test.go", &file("1"), &file("1, 2")), [(TestChange::InputEdited, "/TestA".into())]);
}

#[test]
fn scripts_have_titles_where_those_are_plain_strings() {
    let new = "describe('a', () => {\n it('isn\\'t b', async (): Promise<void> => {});\n it.each([1])('c %d', () => {});\n});\n\
               test(`d`, function (t) { t.test('e', function (st) { st.end(); }); });\n";
    let titles: Vec<String> = changes("a.test.ts", "", new).into_iter().map(|(_, title)| title).collect();
    assert_eq!(titles, ["a/isn't b", "a/", "d/e"]);
    let suite = |call| format!("{call}('a', () => {{ it('b', () => {{}}); }});\n");
    assert_eq!(
        changes("a.js", &suite("describe.skip"), &suite("describe")),
        [(TestChange::SurroundingsEdited, "a/".into())]
    );
}

#[test]
fn a_mixin_is_run_through_a_class_that_inherits_it() {
    let new = "class Checks:\n    def test_a(self): pass\n\nclass Fast(Checks, TestCase):\n    size = 1\n";
    assert_eq!(changes("test_a.py", "", new), [(TestChange::Added, "Fast/test_a".into())]);
}

#[test]
fn fixed_rust_code_is_no_change_to_its_tests() {
    let file = |sign, more| {
        format!("fn f() -> i32 {{ {sign}1 }}\n#[cfg(test)]\nmod tests {{\n#[test]\nfn a() {{ f(); }}\n{more}}}\n")
    };
    assert_eq!(changes("lib.rs", &file("", ""), &file("-", "")), []);
    let added = "#[tokio::test]\nasync fn b() {}\n";
    assert_eq!(changes("lib.rs", &file("", ""), &file("-", added)), [(TestChange::Added, "tests/b".into())]);
}

#[test]
fn python_keeps_the_failing_row_and_assertion_and_what_they_use() {
    let new = r#"import os, pytest
from shop import (price,
                  tax, newer)

@pytest.fixture
def cart(): return price
@pytest.fixture(autouse=True)
def quiet(): os.nice(0)
def unused(): return tax

def test_tax(): assert tax(1)

@pytest.mark.parametrize("cost", ["one", "two", "three"])
def test_price(cart, cost):
    total = newer(cost)
    assert total
    total = cart(cost, tax=1).tax
    assert total == 8  # fails
    assert newer(2)
"#;
    let output = "    @pytest.mark.parametrize(\"cost\", [\"one\", \"two\", \"three\"])\ncost = 'two'\ntest_a.py:LINE: AssertionError";
    let cuts = cuts("test_a.py", "def test_tax(): assert tax(1)\n", new, "pytest", output);
    let smallest = r#"import os, pytest
from shop import price
@pytest.fixture
def cart(): return price
@pytest.fixture(autouse=True)
def quiet(): os.nice(0)
@pytest.mark.parametrize("cost", [ "two", ])
def test_price(cart, cost):
    total = cart(cost, tax=1).tax
    assert total == 8  # fails
"#;
    assert_eq!(cuts[0], smallest);
    let whole_test = cuts.last().unwrap();
    assert!(
        whole_test.contains("import price, newer\n")
            && whole_test.contains("\"three\"")
            && !whole_test.contains("test_tax")
    );
}

#[test]
fn a_crash_keeps_the_assertion_after_it_and_an_empty_base_class_stays_valid() {
    let new = "class Base(TestCase):\n    def test_other(self): pass\nclass A(Base):\n    def test_a(self):\n        x = f()  # fails\n        self.assertTrue(x)\n        g()\n";
    let cut = "class Base(TestCase):\n    pass\nclass A(Base):\n    def test_a(self):\n        x = f()  # fails\n        self.assertTrue(x)\n";
    assert_eq!(cuts("test_a.py", "", new, "python -m unittest", "File \"/w/test_a.py\", line LINE, in test_a")[0], cut);
}

#[test]
fn the_command_chooses_among_added_tests() {
    let new = "def test_a(): pass\ndef test_ab(): pass\n";
    assert_eq!(cuts("test_a.py", "", new, "pytest x.py::test_ab", "")[0], "def test_ab(): pass\n");
}

#[test]
fn a_command_may_name_a_test_by_a_pattern_or_by_its_scope() {
    let new = "it('one', () => {});\nit('b (#1)', () => {});\ndescribe('c', () => { for (const n of all) it(n, () => {}); });\n";
    assert!(cuts("a.js", "", new, r"jest -t 'b \(#1\)$'", "")[0].starts_with("it('b"));
    assert!(cuts("a.js", "", new, "jest -t 'c '", "")[0].starts_with("describe('c'"));
}

#[test]
fn a_script_keeps_its_hooks_and_endings() {
    let new = "import test, { other } from 'tape';\nimport { a, b as c } from '../lib';\nconst big = require('big');\n\
               test('outer', (t) => {\n  t.teardown(stop);\n  t.ok(big);\n  t.test('one', (st) => { st.ok(a); st.end(); });\n\
               t.test('two', (st) => {\n    st.equal(a(), 1);\n    st.equal(c(), 2); // fails\n    st.end();\n  });\n  t.end();\n});\n";
    let cut = "import test, {  } from 'tape';\nimport {  b as c } from '../lib';\ntest('outer', (t) => {\n  t.teardown(stop);\n\
               t.test('two', (st) => {\n    st.equal(c(), 2); // fails\n    st.end();\n  });\n  t.end();\n});\n";
    assert_eq!(cuts("a.js", "", new, "node a.js", "at Test.<anonymous> (/w/a.js:LINE:8)")[0], cut);
}

#[test]
fn the_end_of_an_earlier_test_in_a_stack_is_no_failure() {
    let new = "test('a', (t) => {\n  t.end();\n});\ntest('b', (t) => {\n  t.ok(f()); // fails\n});\n";
    assert!(cuts("a.js", "", new, "node test", "at (/w/a.js:LINE:5)\nat (/w/a.js:2:5)")[0].starts_with("test('b'"));
}

#[test]
fn a_go_package_becomes_one_file_with_only_the_imports_in_use() {
    let test = "package a\nimport (\n\"os\"\n\"testing\"\n)\nfunc TestA(t *testing.T) { check(box{}) }\nfunc TestB(t *testing.T) { os.Exit(1) }\n";
    let helpers = "package a\nimport (\n\"fmt\"\n\"example.org/yaml.v3\"\n)\ntype box struct{}\nfunc (box) String() string { return \"\" }\n\
                   func check(b box) { fmt.Print(b) }\nfunc load() { yaml.Load() }\n";
    let (test, helpers) = (parse("a_test.go", test), parse("b_test.go", helpers));
    let suspects = test.suspected_tests(None, &FailedRun { command: "", output: "", file_name: "" });
    let test_cut = test.cut(suspects[0].1.last(), &OutsideUses::default());
    let helper_cut = helpers.cut(None, &test_cut.uses());
    assert!(test_cut.can_take_in(&Path::new("b_test.go"), &helper_cut));
    assert!(!test_cut.can_take_in(&Path::new("b_windows_test.go"), &helper_cut));
    let joined = "package a; import \"fmt\"\nimport (\n\"testing\"\n)\nfunc TestA(t *testing.T) { check(box{}) }\n\
                  type box struct{}\nfunc (box) String() string { return \"\" }\nfunc check(b box) { fmt.Print(b) }\n";
    assert_eq!(without_blank_lines(&String::from_utf8(test_cut.go_source_with(&[&helper_cut])).unwrap()), joined);
}

#[test]
fn a_deferred_check_keeps_what_it_checks() {
    let new = "package a\nfunc TestA(t *testing.T) {\ndefer func() {\nif recover() == nil {\nt.Error() // fails\n}\n}()\nf()\n}\n";
    assert_eq!(cuts("a_test.go", "", new, "go test", "    a_test.go:LINE: no panic")[0], new);
}

#[test]
fn a_data_folder_can_be_named_with_the_folder_around_it() {
    let file = parse("a.js", "it('a', () => get('/shop/1'));\nit('b', () => load('./fixtures/shop'));\n");
    let names = |word| file.tests_naming(word).into_iter().filter_map(|title| title.name).collect::<Vec<_>>();
    assert_eq!((names("shop"), names("fixtures/shop")), (vec!["a".to_owned(), "b".to_owned()], vec!["b".to_owned()]));
}

#[test]
fn rust_keeps_traits_and_variables_in_format_strings() {
    let new = "use shop::{Priced, price, tax};\n/// Taxes.\n#[test]\nfn taxes() { tax(); }\n#[test]\nfn prices() -> Result<()> {\n\
               let a = 1;\nlet b = tax();\nassert!(b);\nassert!(price(), \"{a}\"); // fails\nOk(())\n}\n";
    let cut = "use shop::{Priced, price, };\n#[test]\nfn prices() -> Result<()> {\nlet a = 1;\nassert!(price(), \"{a}\"); // fails\nOk(())\n}\n";
    assert_eq!(cuts("a.rs", "", new, "cargo test", "panicked at tests/a.rs:LINE:1:")[0], cut);
}

#[test]
fn rust_tests_part_from_their_source_file() {
    let fixed = parse("lib.rs", "fn fixed() {}\n#[cfg(test)]\nmod tests { #[test] fn new() {} }\n");
    let moved = String::from_utf8(fixed.rust_test_items()).unwrap();
    assert_eq!(moved, "\n#[cfg(test)]\nmod tests { #[test] fn new() {} }\n");
    let old = parse("lib.rs", "fn buggy() {}\n#[cfg(test)]\nmod tests { #[test] fn old() {} }\n");
    let source = old.rust_source_including("lib.tests.rs", &parse("lib.rs", &moved));
    assert_eq!(
        without_blank_lines(&String::from_utf8(source).unwrap()),
        "fn buggy() {}\n#[cfg(test)]\ninclude!(\"lib.tests.rs\");\n"
    );
}

#[test]
fn a_cut_keeps_the_encoding_and_the_line_endings() {
    let file = TestFile::parse(&Path::new("test_a.py"), b"def test_a():\r\n  f('\xe9')\r\ndef test_b():\r\n  pass\r\n")
        .unwrap();
    let suspects = file.suspected_tests(None, &FailedRun { command: "", output: "", file_name: "" });
    let source = file.cut(suspects[0].1.last(), &OutsideUses::default()).source();
    assert_eq!(source, b"def test_a():\r\n  f('\xe9')\r\n\r\n\r\n");
}

#[test]
fn pytest_keeps_the_id_of_each_row_that_it_keeps() {
    let test = "def test_price(cost):\n    assert cost == 8  # fails\n";
    let output = "cost = 'two'\ntest_a.py:LINE: AssertionError";
    for (whole, smallest) in [
        (
            "@mark.parametrize('cost', ['one', 'two', 'six'], ids=['a', 'b', 'c'])\n",
            "@mark.parametrize('cost', [ 'two', ], ids=[ 'b', ])\n",
        ),
        (
            "COSTS = ['one', 'two']\nIDS = ('a', 'b',)\n@mark.parametrize('cost', COSTS, ids=IDS)\n",
            "COSTS = [ 'two']\nIDS = ( 'b',)\n@mark.parametrize('cost', COSTS, ids=IDS)\n",
        ),
        ("@mark.parametrize('cost', ['one', 'two'], ids=str)\n", "@mark.parametrize('cost', [ 'two'], ids=str)\n"),
    ] {
        let cuts = cuts("test_a.py", "", &format!("{whole}{test}"), "pytest", output);
        assert_eq!(cuts[0], format!("{smallest}{test}"));
    }
}
