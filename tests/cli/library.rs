//! Checks the crate as another program sees it.

use git_szz::{Confidence, History, Request};
use serde_json::Value;

use crate::sandbox::{METER, Sandbox};

#[test]
fn the_library_answers_as_the_command_does() {
    let repo = Sandbox::new();
    let [_, culprit, fix] = repo.simple_bug();
    let history = History::open(&repo.dir).unwrap();
    let analysis = history.analyze(&Request::new(&fix)).unwrap();
    let answers: Vec<_> = analysis.verdict().map(|answer| (answer.id.as_str(), answer.confidence)).collect();
    assert_eq!(answers, [(culprit.as_str(), Confidence::High)]);
    let record: Value = serde_json::from_str(analysis.json()).unwrap();
    assert_eq!(record["candidates"], repo.json(&[])["candidates"]);

    let complaint = |request: Request| history.analyze(&request).unwrap_err().to_string();
    assert_eq!(complaint(Request::new("nowhere")), "bad revision 'nowhere'");
    assert_eq!(complaint(Request::new("HEAD").algorithm("best")), "there is no algorithm 'best'");
}

#[test]
fn an_open_history_sees_later_commits_and_settings() {
    let repo = Sandbox::new();
    let [.., fix] = repo.simple_bug();
    let history = History::open(&repo.dir).unwrap();
    let answer = || history.analyze(&Request::new("HEAD")).unwrap().candidates()[0].clone();
    assert!(answer().probability.is_some());
    repo.edit("Mend again", "src/meter.c", "index != count", "index + 1 <= count");
    repo.git(&["config", "szz.algorithm", "b"]);
    assert_eq!((answer().id, answer().probability), (fix, None));
}

/// Returns a history whose culprit was picked from the branch `draft`, with the original and the copy. The original is
/// the answer for as long as a ref keeps it.
pub fn picked_bug() -> (Sandbox, [String; 2]) {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    repo.git(&["checkout", "-qb", "draft"]);
    let original = repo.edit("Count from one", "a.c", "index < count", "index <= count");
    repo.git(&["checkout", "-q", "main"]);
    repo.commit("Add notes", &[("NOTES", "A meter\n")]);
    let copy = repo.step(&["cherry-pick", "-x", &original]);
    repo.edit("Mend", "a.c", "<=", "!=");
    (repo, [original, copy])
}

#[test]
fn an_open_history_sees_refs_come_and_go() {
    let (repo, [original, copy]) = picked_bug();
    let history = History::open(&repo.dir).unwrap();
    let answer = || history.analyze(&Request::new("HEAD")).unwrap().candidates()[0].id.clone();
    assert_eq!(answer(), original);
    repo.git(&["branch", "-qD", "draft"]);
    assert_eq!(answer(), copy);
    repo.git(&["tag", "v1", &original]);
    assert_eq!(answer(), original);
}

#[test]
fn the_record_is_the_commands_own_with_its_pull_request() {
    let repo = Sandbox::new();
    repo.commit("Add the meter", &[("a.c", METER)]);
    repo.edit("Count from one (#12)", "a.c", "index < count", "index <= count");
    repo.edit("Mend", "a.c", "<=", "!=");
    let analysis = History::open(&repo.dir).unwrap().analyze(&Request::new("HEAD")).unwrap();
    let record: Value = serde_json::from_str(analysis.json()).unwrap();
    assert_eq!(record["candidates"][0]["arrival"]["pull_request"]["number"], 12);
    assert_eq!(record["candidates"], repo.json(&[])["candidates"]);
}
