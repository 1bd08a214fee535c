//! Reads how the test script of a `package.json` calls the runner, since the tests may need its options and variables.
//!
//! The script is only read. What is taken from it reaches the runner as arguments and variables, never as shell text.

use regex::Regex;
use serde_json::Value;

use super::invocation::RunnerVariable;
use super::table::KnownRunner;
use crate::text::message::pattern;

/// What a script gives the runner, apart from the tests to run and the form of the output.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ScriptSettings {
    pub variables: Vec<RunnerVariable>,
    pub options: Vec<String>,
}

/// Returns the settings of the first call of the runner: in the script `test`, else in one that this runs, else in any
/// other whose name starts with `test`.
pub fn settings_in_scripts(manifest: &str, runner: &KnownRunner) -> Option<ScriptSettings> {
    let call = Regex::new(runner.call_in_script?).expect("the table's patterns are valid");
    let manifest: Value = serde_json::from_str(manifest).ok()?;
    let scripts = manifest.get("scripts")?.as_object()?;
    let main_script = scripts.get("test").and_then(Value::as_str).unwrap_or_default();
    let run_by_main = commands_in(main_script).into_iter().flatten().filter_map(|word| scripts.get(&word));
    let others = scripts.iter().filter(|(name, _)| name.starts_with("test")).map(|(_, script)| script);
    let likeliest_first = [main_script].into_iter().chain(run_by_main.chain(others).filter_map(Value::as_str));
    let words = likeliest_first.flat_map(commands_in).find(|words| call.is_match(&words.join(" ")))?;

    // The runner's own word is the last before which the pattern still matches.
    let start = (0..words.len()).rfind(|&start| call.is_match(&words[start..].join(" ")))?;
    let (before, after) = words.split_at(start);
    Some(ScriptSettings { variables: variables_in(before), options: options_among(after, runner.options_from_script) })
}

/// Returns the words of each command of a script, without their quotes.
fn commands_in(script: &str) -> Vec<Vec<String>> {
    let mut commands = vec![Vec::new()];
    for word in pattern!(r#"[;&|]+|(?:[^\s;&|'"]|'[^']*'|"(?:[^"\\]|\\.)*")+"#).find_iter(script) {
        match commands.last_mut() {
            Some(command) if !word.as_str().starts_with([';', '&', '|']) => {
                let unquoted = pattern!(r#"'([^']*)'|"((?:[^"\\]|\\.)*)""#).replace_all(word.as_str(), "$1$2");
                command.push(unquoted.replace("\\\"", "\""));
            }
            _ => commands.push(Vec::new()),
        }
    }
    commands
}

/// Only a shell could tell what such a word means.
fn needs_a_shell(word: &str) -> bool {
    word.contains(['$', '`'])
}

/// Returns the variables that are set before the runner's name. Options of a `node` that starts it become `NODE_OPTIONS`.
fn variables_in(words: &[String]) -> Vec<RunnerVariable> {
    let assignments = words.iter().filter(|word| !needs_a_shell(word));
    let assignments = assignments.filter_map(|word| pattern!(r"^([A-Za-z_][A-Za-z0-9_]*)=(.*)").captures(word));
    let mut variables: Vec<RunnerVariable> =
        assignments.map(|found| RunnerVariable { name: found[1].to_owned(), value: found[2].to_owned() }).collect();
    let after_node = words.iter().skip_while(|word| *word != "node");
    let for_node: Vec<&str> =
        after_node.filter(|word| word.starts_with("--experimental-")).map(String::as_str).collect();
    if !for_node.is_empty() {
        variables.push(RunnerVariable { name: "NODE_OPTIONS".to_owned(), value: for_node.join(" ") });
    }
    variables
}

/// Returns the wanted options among the words, each with its value.
fn options_among(words: &[String], wanted: &[&str]) -> Vec<String> {
    let mut options = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let takes_value = |name: &str| wanted.iter().any(|option| option.strip_suffix('=') == Some(name));
        let option = match word.split_once('=') {
            Some((name, _)) if takes_value(name) => vec![word],
            None if takes_value(word) => words.next().map(|value| vec![word, value]).unwrap_or_default(),
            None if wanted.contains(&word.as_str()) => vec![word],
            _ => continue,
        };
        if !option.iter().any(|word| needs_a_shell(word)) {
            options.extend(option.into_iter().cloned());
        }
    }
    options
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::table::RUNNERS;
    use super::*;

    #[test]
    fn a_script_gives_its_variables_and_the_options_that_load_the_tests() {
        for (name, script, expected) in [
            ("mocha", "eslint . && nyc -r lcov mocha -r ts-node/register -R dot 'test/**/*.ts'", "-r ts-node/register"),
            ("mocha", "cross-env TZ=UTC A='b c' _mocha --ui=tdd --exit --grep x", "TZ=UTC A=b c --ui=tdd --exit"),
            ("mocha", "A=$(id) mocha --require `id` --timeout 9; mocha --exit", "--timeout 9"),
            ("mocha", "npm run lint && npm run unit", "--config unit.yml"),
            (
                "jest",
                "node --experimental-vm-modules node_modules/jest/bin/jest.js -c j.js",
                "NODE_OPTIONS=--experimental-vm-modules -c j.js",
            ),
            ("vitest", "vitest run --globals --coverage", "--globals"),
            ("node:test", "c8 node --import tsx --test --test-reporter=dot", "--import tsx"),
            ("tape", "tape -r esm \"test/*.js\" | tap-spec", "-r esm"),
        ] {
            let runner = RUNNERS.iter().find(|runner| runner.name == name).unwrap();
            let manifest = json!({"scripts": {"unit": "mocha --config unit.yml", "test": script}}).to_string();
            let ScriptSettings { variables, options } = settings_in_scripts(&manifest, runner).expect(script);
            let variables = variables.iter().map(|variable| format!("{}={}", variable.name, variable.value));
            assert_eq!(variables.chain(options).collect::<Vec<_>>().join(" "), expected);
        }
    }
}
