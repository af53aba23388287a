//! The options for web pages.

use std::path::PathBuf;
use std::time::Duration;

use askance::internal::split_at_equals;
use askance::jobs::{Page, Step};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::values;

const HEADING: &str = "Web pages";

/// Those that a live page has too.
#[derive(Args)]
#[command(next_help_heading = HEADING)]
pub struct BrowserOptions {
    /// Ask the page for its dark colour scheme
    #[arg(long)]
    dark: bool,
    /// Start with these cookies and this local storage, as the viewer or Playwright saves them
    #[arg(long, value_name = "FILE")]
    storage_state: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = HEADING)]
pub struct PageOptions {
    /// The browser window's size in CSS pixels [default: the device's, else 1440x900]
    #[arg(long, value_name = "WxH", value_parser = values::resolution)]
    viewport: Option<[u32; 2]>,
    /// Capture the page's whole height
    #[arg(long)]
    full_page: bool,
    /// How long a page may take to load, or to answer a step [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = values::timeout)]
    timeout: Option<Duration>,
    #[command(flatten)]
    browser: BrowserOptions,
    #[command(flatten)]
    steps: Steps,
}

impl BrowserOptions {
    pub fn page(&self) -> Page {
        let mut page = Page::default();
        (page.dark, page.storage_state) = (self.dark, self.storage_state.clone());
        page
    }
}

impl PageOptions {
    pub fn page(&self) -> Page {
        let mut page = self.browser.page();
        (page.viewport, page.full_page, page.steps) =
            (self.viewport, self.full_page, self.steps.0.clone());
        page.timeout_s = self.timeout.map(|timeout| timeout.as_secs_f64());
        page
    }
}

/// In the order given, which clap's derived parsers do not keep across flags.
struct Steps(Vec<Step>);

struct Flag {
    name: &'static str,
    value: &'static str,
    help: &'static str,
    /// `None` if the value lacks its `=`.
    step: fn(&str) -> Option<Step>,
}

const FLAGS: [Flag; 7] = [
    Flag {
        name: "click",
        value: "SELECTOR",
        help: "Click it, or on a phone or tablet tap it",
        step: |it| Some(Step::Click(it.into())),
    },
    Flag {
        name: "hover",
        value: "SELECTOR",
        help: "Leave the pointer on it",
        step: |it| Some(Step::Hover(it.into())),
    },
    Flag {
        name: "fill",
        value: "SELECTOR=TEXT",
        help: "Replace a field's text, or choose a list's option",
        step: |it| {
            split_at_equals(it)
                .map(|(selector, text)| Step::Fill { selector: selector.into(), text: text.into() })
        },
    },
    Flag {
        name: "fill-env",
        value: "SELECTOR=VARIABLE",
        help: "The same from an environment variable, which keeps a password off the command line",
        step: |it| {
            split_at_equals(it).map(|(selector, name)| Step::FillEnv {
                selector: selector.into(),
                variable: name.into(),
            })
        },
    },
    Flag {
        name: "wait-for",
        value: "SELECTOR",
        help: "Wait until it is shown",
        step: |it| Some(Step::WaitFor(it.into())),
    },
    Flag {
        name: "hide",
        value: "SELECTOR",
        help: "Take every match out of the page",
        step: |it| Some(Step::Hide(it.into())),
    },
    Flag {
        name: "scroll",
        value: "SELECTOR|PIXELS",
        help: "Scroll to it, or down by so many CSS pixels",
        step: |it| {
            Some(
                values::number(it.trim_end_matches("px"))
                    .map_or_else(|_| Step::Scroll(it.into()), Step::ScrollBy),
            )
        },
    },
];

impl Args for Steps {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.map(|Flag { name, value, help, .. }| {
            let arg =
                Arg::new(name).long(name).value_name(value).help(help).action(ArgAction::Append);
            arg.allow_hyphen_values(name == "scroll")
                .help_heading("Steps on a page, done in the order given")
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Steps {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut steps = Vec::new();
        for Flag { name, value, step, .. } in FLAGS {
            let given = matches.get_many::<String>(name).into_iter().flatten();
            for (index, text) in matches.indices_of(name).into_iter().flatten().zip(given) {
                // Clap's own message would repeat the value, which may be a password.
                let unusable = || {
                    clap::Error::raw(
                        ErrorKind::InvalidValue,
                        format!("--{name} takes {value}, as in '#user=ada'"),
                    )
                };
                steps.push((index, step(text).ok_or_else(unusable)?));
            }
        }
        steps.sort_by_key(|step| step.0);
        Ok(Self(steps.into_iter().map(|step| step.1).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|steps| *self = steps)
    }
}
