//! One function of the table, and the one or two C functions that it stands for.

use anyhow::{Context, Result, bail, ensure};

use super::c_name;
use super::table::{Abi, Kind, Kinds};

pub struct Function {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub variadic: bool,
    /// What it returns, if that is not an error code.
    pub returns: Option<Kind>,
    pub anytime: bool,
    /// Whether the body is told if it serves the `_c` twin.
    pub tells_form: bool,
    pub optional_outputs: bool,
    pub only: Option<String>,
    /// The name of the Rust function that does the work.
    pub body: String,
    /// A first argument, which tells a shared body what to do.
    pub variant: Option<String>,
    /// For a collective, the name of its form and the number of parameters that only this form has.
    pub collective_form: Option<(&'static str, usize)>,
}

pub struct Parameter {
    pub name: String,
    pub kind: Kind,
    /// Whether the call writes through it.
    pub written: bool,
    /// Whether the call reads it.
    pub read: bool,
    pub array: bool,
    pub large_only: bool,
    /// The parameters that describe this one: a length, or a count and a datatype.
    pub described_by: Vec<String>,
}

/// A function as C sees it: itself, or its `_c` twin.
#[derive(Clone, Copy)]
pub struct Form<'a> {
    pub function: &'a Function,
    pub large: bool,
}

impl Function {
    /// The functions that a line declares: one, or the five forms of a collective.
    pub fn parse_all(line: &str, kinds: &Kinds) -> Result<Vec<Self>> {
        let blocking = Self::parse(line, kinds)?;
        if blocking.collective_form.is_none() {
            return Ok(vec![blocking]);
        }
        let form = |name, form, extra: &[&str]| {
            let mut function = Self::parse(line, kinds)?;
            for text in extra {
                function.parameters.push(Parameter::parse(text, kinds)?);
            }
            anyhow::Ok(Self { name, collective_form: Some((form, extra.len())), ..function })
        };
        let name = &blocking.name;
        let others = [
            form(format!("I{}", name.to_lowercase()), "Nonblocking", &["out request"])?,
            form(format!("{name}_init"), "Persistent", &["info", "out request"])?,
            form(format!("MPIX_{name}_enqueue"), "Enqueued", &[])?,
            form(format!("MPIS_{name}_init"), "Matched", &["info", "request: out queued"])?,
        ];
        Ok([blocking].into_iter().chain(others).collect())
    }

    fn parse(line: &str, kinds: &Kinds) -> Result<Self> {
        let (name, rest) = line.split_once('(').context("expected `(`")?;
        let (list, options) = rest.rsplit_once(')').context("expected `)`")?;
        let variadic = list.ends_with(", ...");
        let parameters = split_list(list.trim_end_matches(", ..."));
        let parameters = parameters.map(|text| Parameter::parse(text, kinds));
        let mut function = Self {
            name: name.into(),
            parameters: parameters.collect::<Result<_>>()?,
            variadic,
            returns: None,
            anytime: false,
            tells_form: false,
            optional_outputs: false,
            only: None,
            body: name.trim_start_matches("MPIX_").to_lowercase(),
            variant: None,
            collective_form: None,
        };
        for name in function.parameters.iter().flat_map(|parameter| &parameter.described_by) {
            ensure!(function.parameter(name).is_some(), "there is no parameter `{name}`");
        }
        for option in options.replace("-> ", "returns=").split_whitespace() {
            match option.split_once('=') {
                Some(("returns", kind)) => function.returns = Some(kinds.get(kind)?.clone()),
                Some(("only", abi)) => function.only = Some(abi.into()),
                Some(("body", body)) => {
                    let mut parts = body.splitn(2, ':').map(String::from);
                    (function.body, function.variant) =
                        (parts.next().unwrap_or_default(), parts.next());
                }
                None if option == "tells_form" => function.tells_form = true,
                None if option == "optional_outputs" => function.optional_outputs = true,
                None if option == "collective" => function.collective_form = Some(("Blocking", 0)),
                None if option == "anytime" => function.anytime = true,
                _ => bail!("unknown option `{option}`"),
            }
        }
        Ok(function)
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }

    /// The C functions that `abi` has for this one.
    pub fn forms(&self, abi: &Abi) -> impl Iterator<Item = Form<'_>> + use<'_> {
        let present = self.only.as_ref().is_none_or(|only| *only == abi.name);
        let twin = self.parameters.iter().any(|parameter| parameter.kind.large.is_some());
        let forms = [present.then_some(false), (present && twin).then_some(true)];
        forms.into_iter().flatten().map(|large| Form { function: self, large })
    }
}

impl Parameter {
    fn parse(text: &str, kinds: &Kinds) -> Result<Self> {
        let (name, text) = text.split_once(": ").map_or((None, text), |(a, b)| (Some(a), b));
        let (words, described_by) = text.split_once(['(', '[']).unwrap_or((text, ""));
        let words: Vec<_> = words.split_whitespace().collect();
        let (kind, modifiers) = words.split_last().context("a parameter needs a kind")?;
        for word in modifiers {
            ensure!(["out", "inout", "large"].contains(word), "unknown modifier `{word}`");
        }
        let described_by = split_list(described_by.trim_end_matches([')', ']']));
        Ok(Self {
            name: name.unwrap_or(kind).into(),
            kind: kinds.get(kind)?.clone(),
            written: modifiers.contains(&"out") || modifiers.contains(&"inout"),
            read: !modifiers.contains(&"out"),
            array: text.ends_with(']'),
            large_only: modifiers.contains(&"large"),
            described_by: described_by.map(String::from).collect(),
        })
    }

    /// Whether C passes the address of the kind's type, not the type itself.
    pub fn indirect(&self) -> bool {
        self.written || self.array || self.kind.by_pointer
    }
}

impl<'a> Form<'a> {
    /// The name in C.
    pub fn name(self) -> String {
        c_name(&self.function.name) + if self.large { "_c" } else { "" }
    }

    pub fn parameters(self) -> impl Iterator<Item = &'a Parameter> {
        self.function.parameters.iter().filter(move |parameter| self.large || !parameter.large_only)
    }

    /// The C type that `kind` has in this form.
    pub fn c_type(self, kind: &'a Kind) -> &'a str {
        kind.large.as_ref().filter(|_| self.large).unwrap_or(&kind.c)
    }
}

/// Splits at the commas that are outside parentheses.
fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let items = list.split(move |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth == 0
    });
    items.map(str::trim).filter(|item| !item.is_empty())
}
