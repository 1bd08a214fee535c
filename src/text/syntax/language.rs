//! The table of languages. To support another language, add a row.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::data::Path;

/// The ways in which languages write a comment that spans lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockComment {
    SlashStar,
    /// Python's triple quotes, where they start a line.
    Docstring,
    /// Ruby's `=begin` and `=end`.
    BeginEnd,
    /// The comments of XML and HTML.
    Markup,
    /// Lua's `--[[` and `]]`.
    DashBrackets,
    /// Elixir's triple quotes, where they follow `@doc`, `@moduledoc` or `@typedoc`.
    DocAttribute,
}

/// The ways in which languages write the first line of a function. `head_forms` has the pattern of each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum HeadForm {
    /// A name after a word such as `def`, or before its parameters as in C. This is a guess that suits most languages.
    Common,
    /// The language has calls, but defines no functions.
    NoFunctions,
    Dart,
    Elixir,
    /// The script in a component of Vue or Svelte.
    JavaScript,
    Kotlin,
    Lua,
    Scala,
    Sql,
    Swift,
    Zig,
}

impl BlockComment {
    pub fn opener(self) -> &'static [u8] {
        match self {
            Self::SlashStar => b"/*",
            Self::Docstring | Self::DocAttribute => b"\"\"\"",
            Self::BeginEnd => b"=begin",
            Self::Markup => b"<!--",
            Self::DashBrackets => b"--[[",
        }
    }

    pub fn closer(self) -> &'static [u8] {
        match self {
            Self::SlashStar => b"*/",
            Self::Docstring | Self::DocAttribute => b"\"\"\"",
            Self::BeginEnd => b"=end",
            Self::Markup => b"-->",
            Self::DashBrackets => b"]]",
        }
    }
}

/// What the lexer and the parser need to know about one language, or about several that are written alike.
#[derive(Debug)]
pub struct Language {
    pub name: &'static str,
    /// Its files have one of these extensions or whole names.
    suffixes: &'static [&'static str],
    /// A language with no grammar is read as tokens only.
    pub(super) grammar: Option<fn() -> tree_sitter::Language>,
    /// These are the grammar's kinds of node for named functions.
    pub(super) functions: &'static [&'static str],
    /// This says how functions are found where there is no syntax tree.
    pub(super) head_form: HeadForm,
    pub(super) line_comments: &'static [&'static str],
    pub(super) block_comments: &'static [BlockComment],
    /// Each of these characters opens and closes a string.
    pub(super) quotes: &'static [u8],
    /// This tells whether indentation changes what the code means.
    pub indented: bool,
    /// This tells whether the code stands in the cells of a Jupyter notebook.
    pub(super) is_notebook: bool,
}

// The rows of the table take what they do not say from one of these four.
const PLAIN_TEXT: Language = Language {
    name: "text",
    suffixes: &[],
    grammar: None,
    functions: &[],
    line_comments: &[],
    block_comments: &[],
    head_form: HeadForm::Common,
    quotes: b"",
    indented: false,
    is_notebook: false,
};
const SLASH_COMMENTED: Language =
    Language { line_comments: &["//"], block_comments: &[BlockComment::SlashStar], quotes: b"\"'", ..PLAIN_TEXT };
const HASH_COMMENTED: Language = Language { line_comments: &["#"], quotes: b"\"'", ..PLAIN_TEXT };
const JAVASCRIPT_LIKE: Language = Language {
    functions: &[
        "function_declaration",
        "generator_function_declaration",
        "method_definition",
        "function_expression",
        "arrow_function",
    ],
    quotes: b"\"'`",
    ..SLASH_COMMENTED
};

static LANGUAGES: &[Language] = &[
    Language {
        name: "C",
        suffixes: &["c"],
        grammar: Some(|| tree_sitter_c::LANGUAGE.into()),
        functions: &["function_definition"],
        ..SLASH_COMMENTED
    },
    Language {
        name: "C++",
        // A header may be either language, and this grammar reads both.
        suffixes: &["h", "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "inl", "cu"],
        grammar: Some(|| tree_sitter_cpp::LANGUAGE.into()),
        functions: &["function_definition"],
        ..SLASH_COMMENTED
    },
    Language {
        name: "Java",
        suffixes: &["java"],
        grammar: Some(|| tree_sitter_java::LANGUAGE.into()),
        functions: &["method_declaration", "constructor_declaration"],
        ..SLASH_COMMENTED
    },
    Language {
        name: "Python",
        suffixes: &["py", "pyi", "pyw"],
        grammar: Some(|| tree_sitter_python::LANGUAGE.into()),
        functions: &["function_definition"],
        block_comments: &[BlockComment::Docstring],
        indented: true,
        ..HASH_COMMENTED
    },
    Language {
        name: "JavaScript",
        suffixes: &["js", "mjs", "cjs", "jsx"],
        grammar: Some(|| tree_sitter_javascript::LANGUAGE.into()),
        ..JAVASCRIPT_LIKE
    },
    Language {
        name: "TypeScript",
        suffixes: &["ts", "mts", "cts"],
        grammar: Some(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
        ..JAVASCRIPT_LIKE
    },
    Language {
        name: "TSX",
        suffixes: &["tsx"],
        grammar: Some(|| tree_sitter_typescript::LANGUAGE_TSX.into()),
        ..JAVASCRIPT_LIKE
    },
    Language {
        name: "Go",
        suffixes: &["go"],
        grammar: Some(|| tree_sitter_go::LANGUAGE.into()),
        functions: &["function_declaration", "method_declaration"],
        quotes: b"\"'`",
        ..SLASH_COMMENTED
    },
    Language {
        name: "Rust",
        suffixes: &["rs"],
        grammar: Some(|| tree_sitter_rust::LANGUAGE.into()),
        functions: &["function_item"],
        quotes: b"\"",
        ..SLASH_COMMENTED
    },
    Language {
        name: "Ruby",
        suffixes: &["rb", "rake", "gemspec", "Rakefile", "Gemfile"],
        grammar: Some(|| tree_sitter_ruby::LANGUAGE.into()),
        functions: &["method", "singleton_method"],
        block_comments: &[BlockComment::BeginEnd],
        ..HASH_COMMENTED
    },
    Language {
        name: "PHP",
        suffixes: &["php", "phtml"],
        grammar: Some(|| tree_sitter_php::LANGUAGE_PHP.into()),
        functions: &["function_definition", "method_declaration"],
        line_comments: &["//", "#"],
        ..SLASH_COMMENTED
    },
    Language {
        name: "C#",
        suffixes: &["cs"],
        grammar: Some(|| tree_sitter_c_sharp::LANGUAGE.into()),
        functions: &[
            "method_declaration",
            "constructor_declaration",
            "local_function_statement",
            "property_declaration",
        ],
        ..SLASH_COMMENTED
    },
    Language {
        name: "shell",
        suffixes: &["sh", "bash", "zsh", "ksh"],
        grammar: Some(|| tree_sitter_bash::LANGUAGE.into()),
        functions: &["function_definition"],
        ..HASH_COMMENTED
    },
    Language { name: "Swift", suffixes: &["swift"], head_form: HeadForm::Swift, quotes: b"\"", ..SLASH_COMMENTED },
    Language { name: "Kotlin", suffixes: &["kt", "kts"], head_form: HeadForm::Kotlin, ..SLASH_COMMENTED },
    Language { name: "Scala", suffixes: &["scala", "sc", "sbt"], head_form: HeadForm::Scala, ..SLASH_COMMENTED },
    Language { name: "Dart", suffixes: &["dart"], head_form: HeadForm::Dart, ..SLASH_COMMENTED },
    Language {
        name: "Zig",
        suffixes: &["zig", "zon"],
        head_form: HeadForm::Zig,
        block_comments: &[],
        ..SLASH_COMMENTED
    },
    Language {
        name: "Elixir",
        suffixes: &["ex", "exs"],
        head_form: HeadForm::Elixir,
        block_comments: &[BlockComment::DocAttribute],
        ..HASH_COMMENTED
    },
    Language {
        name: "Lua",
        suffixes: &["lua"],
        head_form: HeadForm::Lua,
        line_comments: &["--"],
        block_comments: &[BlockComment::DashBrackets],
        ..HASH_COMMENTED
    },
    Language {
        name: "SQL",
        suffixes: &["sql", "psql", "pgsql"],
        head_form: HeadForm::Sql,
        line_comments: &["--"],
        ..SLASH_COMMENTED
    },
    Language {
        name: "HCL",
        suffixes: &["tf", "tfvars", "hcl"],
        head_form: HeadForm::NoFunctions,
        line_comments: &["#", "//"],
        quotes: b"\"",
        ..SLASH_COMMENTED
    },
    Language {
        name: "web component",
        suffixes: &["vue", "svelte"],
        head_form: HeadForm::JavaScript,
        block_comments: &[BlockComment::SlashStar, BlockComment::Markup],
        quotes: b"\"'`",
        ..SLASH_COMMENTED
    },
    Language {
        name: "C-like",
        suffixes: &[
            "m", "mm", "S", "groovy", "gradle", "proto", "dts", "dtsi", "y", "l", "lds", "scss", "less", "glsl", "sol",
        ],
        ..SLASH_COMMENTED
    },
    // Double quotes stand escaped in a cell.
    Language { name: "notebook", suffixes: &["ipynb"], is_notebook: true, quotes: b"'", ..HASH_COMMENTED },
    Language { name: "CSS", suffixes: &["css"], line_comments: &[], ..SLASH_COMMENTED },
    Language { name: "YAML", suffixes: &["yml", "yaml"], indented: true, ..HASH_COMMENTED },
    Language {
        name: "hash-commented",
        suffixes: &[
            "pl",
            "pm",
            "fish",
            "r",
            "R",
            "jl",
            "tcl",
            "awk",
            "ps1",
            "nix",
            "toml",
            "cmake",
            "mk",
            "am",
            "ac",
            "m4",
            "bzl",
            "conf",
            "cfg",
            "Makefile",
            "Kconfig",
            "Dockerfile",
            "CMakeLists.txt",
            "meson.build",
            "configure",
        ],
        ..HASH_COMMENTED
    },
    Language {
        name: "dash-commented",
        suffixes: &["hs", "elm", "adb", "ads"],
        line_comments: &["--"],
        ..HASH_COMMENTED
    },
    Language {
        name: "markup",
        suffixes: &["xml", "html", "htm", "xsd", "svg"],
        block_comments: &[BlockComment::Markup],
        ..PLAIN_TEXT
    },
];

impl Language {
    /// Returns the language of a file, which is plain text when no row claims it.
    pub fn of(path: &Path) -> &'static Self {
        static BY_SUFFIX: LazyLock<FxHashMap<&[u8], &Language>> = LazyLock::new(|| {
            let mut by_suffix = FxHashMap::default();
            for language in LANGUAGES {
                by_suffix.extend(language.suffixes.iter().map(|suffix| (suffix.as_bytes(), language)));
            }
            by_suffix
        });
        BY_SUFFIX.get(path.extension()).or_else(|| BY_SUFFIX.get(path.file_name())).copied().unwrap_or(&PLAIN_TEXT)
    }

    /// Returns plain text, in which comments and strings are words like any other.
    pub fn text() -> &'static Self {
        &PLAIN_TEXT
    }

    /// Returns a name that is the same for languages between whose files code moves unchanged.
    pub fn family(&self) -> &'static str {
        match self.name {
            "C++" => "C",
            "TypeScript" | "TSX" => "JavaScript",
            name => name,
        }
    }

    pub fn has_grammar(&self) -> bool {
        self.grammar.is_some()
    }
}
