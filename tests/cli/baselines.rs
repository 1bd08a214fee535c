//! The published variants, each on the history that tells it from the others.

use crate::sandbox::{METER, Sandbox, sorted};

fn answer(repo: &Sandbox, algorithm: &str) -> Vec<String> {
    sorted(repo.verdict(&["--algorithm", algorithm]))
}

#[test]
fn ag_drops_comments_whitespace_and_large_commits() {
    let repo = Sandbox::new();
    let first = repo.commit("Start", &[("a.c", METER)]);
    let comment = repo.edit("Comment", "a.c", "int average", "// mean\nint average");
    let indent = repo.edit("Indent", "a.c", "\tint sum", "  int sum");
    (0..20).for_each(|number| repo.write(format!("{number}.c"), format!("int v{number};\n")));
    let large = repo.edit("Large", "a.c", "whole / count", "whole % count");
    repo.commit("Mend", &[("a.c", &METER.replace("sum = 0", "sum = 1").replace("whole / count", "0"))]);
    assert_eq!(answer(&repo, "b"), sorted([comment, indent, large]));
    assert_eq!(answer(&repo, "ag"), [first]);
}

#[test]
fn ma_follows_copies_and_ra_follows_renames() {
    let repo = Sandbox::new();
    let first = repo.commit("Start", &[("a.c", METER)]);
    let copy = repo.commit("Copy", &[("a.c", &format!("{METER}int more;\n")), ("b.c", METER)]);
    let rename = repo.edit("Rename", "b.c", "whole", "everything");
    repo.edit("Mend", "b.c", "everything / count", "everything % count");
    assert_eq!((answer(&repo, "ma"), answer(&repo, "ra")), (vec![rename], vec![first.clone()]));
    repo.edit("Mend", "b.c", "sum = 0", "sum = 1");
    assert_eq!((answer(&repo, "ag"), answer(&repo, "ma")), (vec![copy], vec![first.clone()]));
    repo.edit("Only a rename", "b.c", "index", "position");
    assert_eq!((answer(&repo, "ma"), answer(&repo, "ra")), (vec![first], vec![]));
}

#[test]
fn r_takes_the_newest_l_the_largest_and_v_the_oldest_form() {
    let repo = Sandbox::new();
    let first = repo.commit("Start", &[("a.c", METER)]);
    repo.write("filler.c", "int a;\n".repeat(50));
    let large = repo.edit("Large", "a.c", "index < count", "index <= count");
    let new = repo.edit("New", "a.c", "return whole / count", "abort()");
    repo.commit("Mend", &[("a.c", METER)]);
    assert_eq!(answer(&repo, "ma"), sorted([large.clone(), new.clone()]));
    assert_eq!((answer(&repo, "r"), answer(&repo, "l")), (vec![new.clone()], vec![large]));
    assert_eq!(answer(&repo, "v"), sorted([first, new]));
}
