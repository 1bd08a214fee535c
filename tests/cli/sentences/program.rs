//! Seeded histories of a small program in one of several languages, edited in the ways that sentences speak of.

use std::collections::BTreeMap;

use crate::sandbox::{DAY, Sandbox};

pub const VARIABLES: [&str; 6] =
    ["retry_budget", "header_length", "socket_handle", "cookie_jar", "frame_index", "proxy_timeout"];
pub const TOPICS: [&str; 8] = ["over", "md", "docs", "handshake", "keepalive", "checksum", "redirect", "multiplex"];

/// In a template `V` and `W` are variables, `F` is a function and `N` a number.
pub struct Dialect {
    path: &'static str,
    head: &'static str,
    end: &'static str,
    statements: &'static [&'static str],
    guards: &'static [&'static str],
    block: &'static str,
}

pub const DIALECTS: [Dialect; 4] = [
    Dialect {
        path: "net.c",
        head: "int F(int V, struct link *W) {",
        end: "}",
        statements: &[
            "V = F(W, N);",
            "size_t V = sizeof(struct link) + N;",
            "V = calloc(N, W);",
            "F(V + W, \"a long explanation of what went wrong, and of where it did\", N, N);",
        ],
        guards: &["if (V == NULL) return N;", "if (err > N) return V;", "validate_input(V, N);", "free(V + N);"],
        block: "while (V < N) {",
    },
    Dialect {
        path: "net.go",
        head: "func F(V int, W *os.File) {",
        end: "}",
        statements: &["V := unix.F(uintptr(W), N)", "var V os.FileMode = N", "V = len(W) + N", "defer os.F(V, N)"],
        guards: &["if V == nil { return N }", "if err != nil { return F(V, N) }", "unix.Close(V, N)"],
        block: "for V := range N {",
    },
    Dialect {
        path: "net.py",
        head: "def F(V: Socket, W):",
        end: "",
        statements: &["V = os.F(W, N)", "yield F(V, N)  # W", "V: Socket = await F(N)", "log(V + W, N)"],
        guards: &["if V is None: return N", "verify_peer(V, N)"],
        block: "for V in range(N):",
    },
    Dialect {
        path: "net.bats",
        head: "function F() {",
        end: "}",
        statements: &["V=N", "runc exec $V N", "cat $V | runc N", "echo $W N > $V"],
        guards: &["if [ $V = N ]; then return; fi"],
        block: "while runc $V N; do",
    },
];

pub struct Program {
    dialect: &'static Dialect,
    random: fastrand::Rng,
    numbers: u32,
    /// The lines of each function: its head, a block's head, and the block's statements.
    functions: Vec<Vec<String>>,
    removed: Vec<(usize, usize, String)>,
    indent: usize,
}

impl Program {
    fn fill(&mut self, template: &str) -> String {
        let mut line = String::new();
        let mut letters = template.chars().peekable();
        while let Some(letter) = letters.next() {
            let is_alone =
                !letters.peek().is_some_and(|next| next.is_alphabetic()) && !line.ends_with(char::is_alphabetic);
            self.numbers += 1;
            match letter {
                'V' | 'W' if is_alone => line += self.random.choice(VARIABLES).unwrap(),
                'F' if is_alone => line += &format!("routine_{}", self.numbers),
                'N' if is_alone => line += &self.numbers.to_string(),
                _ => line.push(letter),
            }
        }
        line
    }

    fn one_of(&mut self, templates: &[&str]) -> String {
        let template = *self.random.choice(templates).unwrap();
        self.fill(template)
    }

    fn add_function(&mut self) {
        let mut lines = vec![self.fill(self.dialect.head), self.fill(self.dialect.block)];
        lines.extend((0..5).map(|_| self.one_of(self.dialect.statements)).collect::<Vec<_>>());
        self.functions.push(lines);
    }

    fn change(&mut self) {
        let function = self.random.usize(..self.functions.len());
        let length = self.functions[function].len();
        let at = self.random.usize(2..length);
        match self.random.usize(..20) {
            0 => self.add_function(),
            18 => self.functions[function][0] = self.fill(self.dialect.head),
            1 => self.indent = 6 - self.indent,
            2..=4 => {
                let at = self.random.usize(1..length);
                let (line, number) = (self.functions[function][at].clone(), self.fill("N"));
                let end = line.rfind(|c: char| c.is_ascii_digit()).unwrap() + 1;
                let start = line[..end].trim_end_matches(|c: char| c.is_ascii_digit()).len();
                self.functions[function][at].replace_range(start..end, &number);
            }
            5 => {
                let (from, to) = (self.fill("V"), self.fill("V"));
                self.functions[function].iter_mut().for_each(|line| *line = line.replace(&from, &to));
            }
            6..=9 => {
                let guard = self.one_of(self.dialect.guards);
                self.functions[function].insert(at, guard);
            }
            10..=12 if length > 4 => self.removed.push((function, at, self.functions[function].remove(at))),
            13 | 14 if !self.removed.is_empty() => {
                let (function, at, line) = self.removed.swap_remove(self.random.usize(..self.removed.len()));
                let (lines, other) = (self.functions[function].len(), self.one_of(self.dialect.statements));
                self.functions[function].splice(at.min(lines)..at.min(lines), [line, other]);
            }
            15 => self.functions[function].swap(at, 2 + (at + 1) % (length - 2)),
            16 | 17 => self.functions[function][at] = self.one_of(self.dialect.statements),
            _ => {
                let statement = self.one_of(self.dialect.statements);
                self.functions[function].insert(at, statement);
            }
        }
    }

    fn text(&self) -> String {
        let (step, end) = (" ".repeat(self.indent), self.dialect.end);
        let function = |lines: &Vec<String>| {
            let body: String = lines[2..].iter().map(|line| format!("{step}{step}{line}\n")).collect();
            let closing = if end.is_empty() { String::new() } else { format!("{step}{end}\n{end}\n") };
            format!("{}\n{step}{}\n{body}{closing}\n", lines[0], lines[1])
        };
        self.functions.iter().map(function).collect()
    }
}

/// One commit, as git shows it.
#[derive(Default)]
pub struct Shown {
    pub message: String,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub before: String,
    pub after: String,
}

/// The repository, and its commits by id.
pub fn history(dialect: &'static Dialect, seed: u64, commits: usize) -> (Sandbox, BTreeMap<String, Shown>) {
    let random = fastrand::Rng::with_seed(seed);
    let mut program = Program { dialect, random, numbers: 100, functions: Vec::new(), removed: Vec::new(), indent: 2 };
    (0..2).for_each(|_| program.add_function());
    let (mut stream, mut versions) = (String::new(), vec![(String::new(), String::new())]);
    for number in 0..commits as i64 {
        (0..program.random.usize(1..3)).for_each(|_| program.change());
        let mut topic = || if program.random.usize(..3) == 0 { program.random.choice(TOPICS).unwrap() } else { "it" };
        let (first, second) = (topic(), topic());
        let message =
            format!("Mend {first} and {second}\n\n{}", program.one_of(&["It was V.", "It failed.", "See N."]));
        let (date, text) = (1_000_000_000 + 9 * number * DAY, program.text());
        stream += &format!(
            "commit refs/heads/main\ncommitter T <t@example.invalid> {date} +0000\ndata <<END\n{message}\nEND\n"
        );
        stream += &format!("M 100644 inline {}\ndata <<END\n{text}END\n", dialect.path);
        versions.push((message, text));
    }
    let repo = Sandbox::new();
    repo.git_with(&["fast-import", "--quiet"], stream).ok();
    let log = repo.git(&["log", "--reverse", "--format=%x00%H", "-p", "-U0"]);
    let shown = log.split('\0').skip(1).zip(versions.windows(2)).map(|(entry, pair)| {
        let hunks = entry.lines().skip_while(|line| !line.starts_with("@@"));
        let side = |sign: char| {
            let lines = hunks.clone().filter_map(|line| line.strip_prefix(sign));
            lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
        };
        let (message, before, after) = (pair[1].0.clone(), pair[0].1.clone(), pair[1].1.clone());
        (
            entry.lines().next().unwrap().to_owned(),
            Shown { message, added: side('+'), removed: side('-'), before, after },
        )
    });
    let shown = shown.collect();
    (repo, shown)
}
