//! What each role of `mas` is shown, against a scripted model.

use serde_json::json;

use crate::mock::{APIS, Model, Reply, Request, flawed_history, plain_role};
use crate::sandbox::{METER, Sandbox};

/// The requests of a run in which the tracer gives these replies, and is believed.
fn traced(repo: &Sandbox, culprit: &str, replies: Vec<Reply>) -> Vec<Request> {
    let model = Model::serve(repo, "openai", move |request, _| {
        plain_role(request).unwrap_or_else(|| replies[request.turn().min(replies.len()) - 1].clone())
    });
    let record = repo.json(&["--algorithm=mas"]);
    assert_eq!((&record["verdict"], &record["warnings"]), (&json!([culprit]), &json!([])));
    model.requests()
}

fn earlier_forms(requests: &[Request]) -> String {
    let question = requests.iter().find(|request| request.role() == "tracer").unwrap().last_message();
    question.split("Their earlier forms").nth(1).unwrap().split("Candidates from").next().unwrap().to_owned()
}

#[test]
fn the_judge_sends_audits_back_and_the_tracer_is_asked_about_each_commit_once() {
    for api in APIS {
        let (repo, culprit) = flawed_history();
        let named = culprit.clone();
        let model = Model::serve(&repo, api, move |request, number| match number {
            0 => Reply::json(json!({"root_cause": "a guess", "claims": [{"claim": "c", "quotation": "invented"}]})),
            2 => Reply::json(json!({"accept": false, "feedback": "name the bound"})),
            _ => plain_role(request).unwrap_or(Reply::naming(&named, "index <= count")),
        });
        let record = repo.json(&["--algorithm=mas"]);
        assert_eq!((&record["verdict"], &record["warnings"]), (&json!([culprit]), &json!([])));
        let requests = model.requests();
        let roles: Vec<&str> = requests.iter().map(Request::role).collect();
        assert_eq!(roles.join(" "), "auditor auditor judge auditor judge reviewer evaluator locator tracer");
        assert!(requests[1].last_message().contains("'invented' is in none of the sources"));
        assert!(requests[3].last_message().contains("name the bound"));
        assert!(!requests[6].last_message().contains("Hunk 1"));
        let forms = earlier_forms(&requests);
        for subject in ["Narrow", "Rename", "Count from one", "Start"] {
            assert_eq!(forms.matches(subject).count(), 1, "{forms}");
        }
    }
}

#[test]
fn the_reviewer_sees_every_hunk_and_no_role_without_tools_is_told_to_page() {
    let repo = Sandbox::new();
    let limits: String = (0..90).map(|number| format!("int limit_{number} = 1;\n{}", "\n".repeat(8))).collect();
    repo.commit("Start", &[("a.c", &(limits + METER))]);
    let culprit = repo.edit("Count from one", "a.c", "index < count", "index <= count");
    repo.write("a.c", repo.read("a.c").replace(" = 1;", &format!(" = 1{};", " + 1".repeat(30))));
    repo.edit("Keep the index below the count", "a.c", "<=", "!=");
    let requests = traced(&repo, &culprit, vec![Reply::naming(&culprit, "index <= count")]);
    let to =
        |role: &'static str| requests.iter().filter(move |request| request.role() == role).map(Request::last_message);
    assert_eq!(to("reviewer").map(|page| page.matches("\nHunk ").count()).sum::<usize>(), 91);
    assert!(
        to("auditor").all(|fix| fix.contains("+\tfor (int index = 0; index != count") && fix.contains("more lines]"))
    );
    assert!(requests.iter().all(|request| !request.last_message().contains("skip=")));
}

#[test]
fn tracing_goes_on_through_a_function_that_was_rewritten_in_another_file() {
    let repo = Sandbox::new();
    let old = "int add_up(const int *values, int count)\n{\n\tint sum = 0, left = count;\n\twhile (left > 0)\n\t\tsum = sum + values[count - left--];\n\treturn sum;\n}\n";
    let other = "int version(void)\n{\n\treturn 1;\n}\n\n";
    repo.commit("Start", &[("all.c", other)]);
    let culprit = repo.commit("Add up", &[("all.c", &format!("{other}{}", old.replace("> 0", ">= 0")))]);
    repo.commit("Split and rewrite", &[("all.c", other), ("a.c", &METER.replace("index < count", "index <= count"))]);
    repo.edit("Stop before the end", "a.c", "<=", "!=");
    let replies = vec![
        Reply::Call("read_function", json!({"name": "total", "commit": culprit})),
        Reply::naming(&culprit, "while (left >= 0)"),
    ];
    let requests = traced(&repo, &culprit, replies);
    let (forms, then) = (earlier_forms(&requests), requests.last().unwrap().last_message());
    assert!(
        forms.contains("did not exist yet") && forms.contains("in add_up") && forms.contains(&culprit[..10]),
        "{forms}"
    );
    assert!(then.contains("total did not exist yet") && then.contains("while (left >= 0)"), "{then}");
}

#[test]
fn the_tracer_can_find_the_cause_in_a_caller() {
    let repo = Sandbox::new();
    let caller =
        "int report(const int *list, int length)\n{\n\tint last = length - 1;\n\treturn total(list, last);\n}\n";
    repo.commit("Start", &[("a.c", &METER.replace("index < count", "index <= count")), ("b.c", caller)]);
    let culprit = repo.edit("Report all of it", "b.c", "length - 1", "length");
    repo.edit("Stop before the end", "a.c", "<=", "!=");
    let replies = vec![
        Reply::Call("callers", json!({"name": "total"})),
        Reply::Call("pickaxe", json!({"text": "length - 1", "path": "b.c"})),
        Reply::Call("show", json!({"commit": culprit, "function": "report"})),
        Reply::naming(&culprit, "int last = length;"),
    ];
    let requests = traced(&repo, &culprit, replies);
    let tracer: Vec<String> = requests.iter().filter(|one| one.role() == "tracer").map(Request::last_message).collect();
    assert!(tracer[0].contains("Candidates from offline analysis"));
    assert!(tracer[1].contains("b.c:4 in report") && tracer[2].contains(&culprit[..10]), "{tracer:?}");
}
