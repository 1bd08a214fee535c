//! Seeded random histories with merges, renames and dates in no order.

use std::collections::BTreeMap;

use crate::sandbox::{DAY, Sandbox};

type Tree = BTreeMap<String, Vec<String>>;

pub struct History {
    pub repo: Sandbox,
    pub random: fastrand::Rng,
    /// The files of the last commit.
    pub tree: Tree,
}

struct Writer {
    random: fastrand::Rng,
    lines_written: usize,
}

impl Writer {
    /// With `repetitive`, some lines recur, so that diffs have choices to make.
    fn line(&mut self, repetitive: bool) -> String {
        self.lines_written += 1;
        match self.random.usize(..8) {
            0 if repetitive => "}".into(),
            1 if repetitive => String::new(),
            _ => format!("value_{0} = compute_{0}(input_{0}, {0});", self.lines_written),
        }
    }

    fn change(&mut self, tree: &mut Tree, repetitive: bool) {
        let path = tree.keys().nth(self.random.usize(..tree.len())).unwrap().clone();
        let mut lines = tree.remove(&path).unwrap();
        for _ in 0..self.random.usize(1..3) {
            let start = self.random.usize(..=lines.len());
            let end = (start + self.random.usize(..3)).min(lines.len());
            let written: Vec<String> = (0..self.random.usize(..4)).map(|_| self.line(repetitive)).collect();
            lines.splice(start..end, written);
        }
        let renamed = format!("{}/file_{}.c", ["src", "lib/core"][self.random.usize(..2)], self.lines_written);
        let keeps_name = self.random.usize(..8) > 0 || tree.contains_key(&renamed);
        tree.insert(if keeps_name { path } else { renamed }, lines);
    }
}

impl History {
    pub fn new(seed: u64, repetitive: bool) -> Self {
        let mut writer = Writer { random: fastrand::Rng::with_seed(seed), lines_written: 0 };
        let mut trees: Vec<Tree> = Vec::new();
        let mut stream = String::new();
        for number in 0..40usize {
            let recent = |writer: &mut Writer| number - 1 - writer.random.usize(..number.min(3));
            let mut parents: Vec<usize> =
                (0..[1, 1, 2, 3][writer.random.usize(..4)].min(number)).map(|_| recent(&mut writer)).collect();
            parents.sort_unstable_by_key(|parent| parent * 7 % 5);
            parents.dedup();
            let mut tree = match parents.first() {
                Some(&first) => trees[first].clone(),
                None => ["src/a.c", "src/b.c", "c.c"]
                    .map(|path| (path.to_owned(), (0..30).map(|_| writer.line(repetitive)).collect()))
                    .into(),
            };
            for (path, theirs) in parents.iter().skip(1).flat_map(|&parent| &trees[parent]) {
                if let Some(ours) = tree.get_mut(path) {
                    // The top of one side and the bottom of the other, cut at a line that both have.
                    let cut = writer.random.usize(..=ours.len());
                    let joint = (cut..ours.len())
                        .find_map(|at| Some((at, theirs.iter().position(|line| *line == ours[at] && line.len() > 1)?)));
                    if let Some((at, their_at)) = joint {
                        ours.splice(at.., theirs[their_at..].iter().cloned());
                    }
                }
            }
            if parents.len() < 2 || writer.random.bool() {
                writer.change(&mut tree, repetitive);
            }
            let date = 1_000_000_000 + writer.random.i64(..1000).rem_euclid(1000) * DAY;
            stream += &format!(
                "commit refs/heads/main\nmark :{}\ncommitter T <t@example.invalid> {date} +0000\ndata <<END\nChange {number}\nEND\n",
                number + 1
            );
            for (index, parent) in parents.iter().enumerate() {
                stream += &format!("{} :{}\n", if index == 0 { "from" } else { "merge" }, parent + 1);
            }
            stream += "deleteall\n";
            for (path, lines) in &tree {
                stream += &format!(
                    "M 100644 inline {path}\ndata <<END\n{}END\n",
                    lines.iter().map(|line| format!("{line}\n")).collect::<String>()
                );
            }
            trees.push(tree);
        }
        let repo = Sandbox::new();
        repo.git_with(&["fast-import", "--quiet", "--force"], stream).ok();
        repo.git(&["reset", "-q", "--hard"]);
        Self { repo, random: writer.random, tree: trees.pop().unwrap() }
    }
}
