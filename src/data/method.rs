//! How a culprit is looked for: the name that a user gives, and the method that it resolves to.

/// The values of `--algorithm`. The comment on each is its line in `--help`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Algorithm {
    /// Every search and check, ranked by fitted weights
    #[default]
    Auto,
    /// Blame, without reverts, whitespace, comments and ignored commits
    Classic,
    /// Classic, also stepping past refactorings and weighing behaviour
    Semantic,
    /// Blamed commits and their neighbours in the commit, file and function graph
    Graph,
    /// B-SZZ: every commit that plain blame names
    B,
    /// AG-SZZ: b without whitespace, comments and large commits
    Ag,
    /// MA-SZZ: ag, following moves and copies and stepping past merges
    Ma,
    /// R-SZZ: the newest commit of ma
    R,
    /// L-SZZ: the largest commit of ma
    L,
    /// RA-SZZ: ma without refactorings
    Ra,
    /// V-SZZ: the oldest commit of each line's history
    V,
    /// A language model investigates with the graph and git's tools
    Agentic,
    /// A language model traces a vulnerability in six roles
    Mas,
    /// A language model judges candidates, with no tool calls
    Llm4szz,
}

impl Algorithm {
    pub fn asks_a_model(self) -> bool {
        matches!(self, Self::Agentic | Self::Mas | Self::Llm4szz)
    }

    pub fn name(self) -> String {
        use clap::ValueEnum;
        self.to_possible_value().expect("no variant is hidden").get_name().to_owned()
    }
}

/// What a ranking looks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// The change that made the code misbehave.
    Regression,
    /// Where a flaw first existed, however often its lines changed since.
    Vulnerability,
}

/// The variants of SZZ that run as their papers describe.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PublishedMethod {
    B,
    Ag,
    Ma,
    R,
    L,
    Ra,
    V,
}

/// The ways in which a language model can be put to work. `Algorithm` describes each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ModelWorkflow {
    Agentic,
    Mas,
    Llm4szz,
}

/// How the culprit is looked for, once `--algorithm`, `--vulnerability` and `--escalate` have been reconciled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// This is `auto`, which ranks with fitted weights.
    Fitted(Goal),
    Semantic,
    Classic,
    Graph,
    Published(PublishedMethod),
    /// This runs `Fitted`, and then asks a language model; with `escalate`, only where confidence is not high.
    Consulted {
        workflow: ModelWorkflow,
        goal: Goal,
        escalate: bool,
    },
}

impl Method {
    /// Reconciles the user's three choices. A choice that means nothing to the algorithm is dropped.
    pub fn new(algorithm: Algorithm, goal: Goal, escalate: bool) -> Self {
        let consulted = |workflow: ModelWorkflow, goal: Goal| Self::Consulted { workflow, goal, escalate };
        match algorithm {
            Algorithm::Auto if !escalate => Self::Fitted(goal),
            Algorithm::Auto if goal == Goal::Vulnerability => consulted(ModelWorkflow::Mas, goal),
            Algorithm::Auto | Algorithm::Agentic => consulted(ModelWorkflow::Agentic, goal),
            Algorithm::Mas => consulted(ModelWorkflow::Mas, Goal::Vulnerability),
            Algorithm::Llm4szz => consulted(ModelWorkflow::Llm4szz, goal),
            Algorithm::Semantic => Self::Semantic,
            Algorithm::Classic => Self::Classic,
            Algorithm::Graph => Self::Graph,
            Algorithm::B => Self::Published(PublishedMethod::B),
            Algorithm::Ag => Self::Published(PublishedMethod::Ag),
            Algorithm::Ma => Self::Published(PublishedMethod::Ma),
            Algorithm::R => Self::Published(PublishedMethod::R),
            Algorithm::L => Self::Published(PublishedMethod::L),
            Algorithm::Ra => Self::Published(PublishedMethod::Ra),
            Algorithm::V => Self::Published(PublishedMethod::V),
        }
    }

    pub fn algorithm(self) -> Algorithm {
        match self {
            Self::Fitted(_) => Algorithm::Auto,
            Self::Semantic => Algorithm::Semantic,
            Self::Classic => Algorithm::Classic,
            Self::Graph => Algorithm::Graph,
            Self::Published(PublishedMethod::B) => Algorithm::B,
            Self::Published(PublishedMethod::Ag) => Algorithm::Ag,
            Self::Published(PublishedMethod::Ma) => Algorithm::Ma,
            Self::Published(PublishedMethod::R) => Algorithm::R,
            Self::Published(PublishedMethod::L) => Algorithm::L,
            Self::Published(PublishedMethod::Ra) => Algorithm::Ra,
            Self::Published(PublishedMethod::V) => Algorithm::V,
            Self::Consulted { workflow: ModelWorkflow::Agentic, .. } => Algorithm::Agentic,
            Self::Consulted { workflow: ModelWorkflow::Mas, .. } => Algorithm::Mas,
            Self::Consulted { workflow: ModelWorkflow::Llm4szz, .. } => Algorithm::Llm4szz,
        }
    }

    pub fn goal(self) -> Goal {
        match self {
            Self::Fitted(goal) | Self::Consulted { goal, .. } => goal,
            Self::Semantic | Self::Classic | Self::Graph | Self::Published(_) => Goal::Regression,
        }
    }

    /// Returns the method that runs before any language model is asked.
    pub fn offline(self) -> Self {
        if let Self::Consulted { goal, .. } = self { Self::Fitted(goal) } else { self }
    }

    pub fn is_published(self) -> bool {
        matches!(self, Self::Published(_))
    }
}
