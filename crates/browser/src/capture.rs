//! Collecting one page in a browser or a context of its own, and keeping its secrets out of what is said of it.

mod login;
mod page;

use askance_collect::{Collected, Collector, Error, Log, Problem, Request, Step, Swept};

pub use self::page::Page;
use crate::{Address, BrowserError, Cause, Options, Viewport};

pub struct Captured<T = Collected> {
    pub collected: T,
    /// Where the tab ended up, less anything that may be secret.
    pub address: String,
    /// Whether that is another page than the one asked for, and not just another spelling of it.
    pub has_moved: bool,
    /// Whether the steps took it there. If not, the site did.
    pub steps_led_there: bool,
    /// What the browser would not take, and what the page did not get. Each follows the page's name in a message.
    pub warnings: Vec<String>,
}

/// Starts a browser, waits for the page, does the steps in order, collects the page and ends the browser.
pub fn capture(
    address: &Address,
    steps: &[Step],
    wanted: &Request,
    options: &Options,
) -> Result<Captured, BrowserError> {
    visit(address, steps, wanted, options, Log::default(), async |page, _| {
        let mut collected = page.collect(wanted).await?;
        collected
            .contents
            .texts_mut()
            .for_each(|text| *text = page.driver.secrets.mask(text).into());
        Ok(collected)
    })
}

/// As [`capture`], but it [sweeps](Collector::sweep) the page.
pub fn sweep(
    address: &Address,
    steps: &[Step],
    wanted: &Request,
    options: &Options,
    log: Log,
) -> Result<Captured<Swept>, BrowserError> {
    visit(address, steps, wanted, options, log, async |page, log| {
        let mut swept = page.sweep(wanted, log).await?;
        page.driver.secrets.mask_all(&mut swept.inventory);
        Ok(swept)
    })
}

fn visit<T>(
    address: &Address,
    steps: &[Step],
    wanted: &Request,
    options: &Options,
    log: Log,
    work: impl AsyncFnOnce(&mut Collector<Page>, &mut Log) -> Result<T, Error<BrowserError>>,
) -> Result<Captured<T>, BrowserError> {
    pollster::block_on(take(address, steps, wanted, options, log, work)).map_err(
        |error| match error.address {
            Some(at) if !address.is_spelt(&at) => error.cause.at(at),
            _ => error.cause.at(address),
        },
    )
}

async fn take<T>(
    address: &Address,
    steps: &[Step],
    wanted: &Request,
    options: &Options,
    mut log: Log<'_>,
    work: impl AsyncFnOnce(&mut Collector<Page>, &mut Log) -> Result<T, Error<BrowserError>>,
) -> Result<Captured<T>, BrowserError> {
    let mut page = Collector::new(open(address, steps, wanted, options)?, options.timeout);
    page.parts = log.parts.clone();
    page.driver.go_to(address)?;
    page.settle().await.map_err(|error| explained(error, &mut page.driver, address))?;
    let (landed, was_redirected) = whereabouts(&mut page.driver, address)?;
    let shows_login = async |page: &mut Collector<Page>, at: &str| {
        let outcome = login::shows_login(page, at).await;
        outcome.map_err(|error| explained(error, &mut page.driver, address))
    };
    let met_a_login = was_redirected
        && !login::is_login_address(&address.to_string())
        && shows_login(&mut page, &landed).await?;
    for (index, step) in steps.iter().enumerate() {
        let outcome = page.perform_logged((steps, index), wanted, &mut log).await;
        outcome.map_err(|error| Cause::Step {
            number: index + 1,
            step: step.described(),
            error: explained(error, &mut page.driver, address).into(),
        })?;
    }
    let (now, has_moved) = whereabouts(&mut page.driver, address)?;
    if met_a_login && has_moved && shows_login(&mut page, &now).await? {
        return Err(Cause::Login(now).into());
    }
    let (outcome, mut page) = (work(&mut page, &mut log).await, page.driver);
    let collected = outcome.map_err(|error| explained(error, &mut page, address))?;
    let (address, has_moved) =
        if log.has_walked_away { (now, has_moved) } else { whereabouts(&mut page, address)? };
    let steps_led_there = !steps.is_empty() && address != landed;
    Ok(Captured { collected, address, has_moved, steps_led_there, warnings: page.take_warnings() })
}

/// Checks the request, and starts a browser that knows the secrets in the steps.
fn open(
    address: &Address,
    steps: &[Step],
    wanted: &Request,
    options: &Options,
) -> Result<Page, BrowserError> {
    let [width, height] = wanted.viewport;
    let viewport = Viewport { width, height, scale: wanted.scale }.check()?;
    wanted.size_for(height.into()).map_err(Cause::from)?;
    let named = wanted.look_at.iter().chain(wanted.targets.iter().flatten()).map(String::as_str);
    if steps.iter().filter_map(Step::selector).chain(named).any(|it| address.has_its_token_in(it)) {
        return Err(Cause::SecretSelector.into());
    }
    steps.iter().try_for_each(|step| step.key().map(drop)).map_err(Cause::from)?;
    let typed: Vec<_> =
        steps.iter().map(Step::typed_text).collect::<Result<_, _>>().map_err(Cause::from)?;
    let mut page =
        Page::open(address, options, viewport, wanted.full_page || wanted.may_become_whole())?;
    typed.iter().flatten().for_each(|text| page.secrets.add(text));
    Ok(page)
}

/// A selector most often fails because the tab is on another page, such as a login.
fn explained(error: Error<BrowserError>, page: &mut Page, asked: &Address) -> BrowserError {
    match error {
        Error::Driver(error) => error,
        Error::Page(Problem::Covered { selector, by }) => {
            Cause::from(Problem::Covered { selector, by: page.secrets.mask(&by).into() }).into()
        }
        Error::Page(problem @ (Problem::NoMatch(_) | Problem::NoVisibleMatch(_)))
            if let Ok((now, true)) = whereabouts(page, asked) =>
        {
            Cause::Moved { now, cause: Box::new(problem.into()) }.into()
        }
        Error::Page(problem) => Cause::from(problem).into(),
    }
}

/// [`Captured::address`] and [`Captured::has_moved`].
fn whereabouts(page: &mut Page, asked: &Address) -> Result<(String, bool), BrowserError> {
    let url = page.url()?.unwrap_or_else(|| asked.in_full());
    Ok((page.secrets.address(&url), !asked.is_spelt(&url)))
}
