//! Finds the columns of user, item, amount and time by their usual names.

use mercer_io::table::Expected;
use mercer_recommend::Repeats;
use mercer_table::Table;
use mercer_table::cell::name_key;

use crate::args::recommend::TableArgs;

const USERS: &str = "user customer listener viewer visitor member reader reviewer buyer client \
    account person player session";
const ITEMS: &str = "item movie film artist track song album product video book article game \
    anime show episode business recipe content sku asin isbn stockcode";
const RATINGS: &str = "rating stars score";
const COUNTS: &str = "amount weight plays playcount listens listencount count quantity views \
    clicks seconds minutes hours secondswatched minuteswatched watchtime playtime msplayed";
const TIMES: &str = "timestamp time date datetime ts createdat playedat watchedat ratedat \
    eventtime orderdate invoicedate";

pub(super) const ROLES: [&str; 4] = ["user", "item", "amount", "time"];

/// The name of the column in each of the [`ROLES`], where there is one.
pub(super) type Names = [Option<String>; 4];

/// The positions of the columns.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub(super) user: usize,
    pub(super) item: usize,
    pub(super) amount: Option<usize>,
    pub(super) time: Option<usize>,
}

fn names(stems: &str, ending: &str) -> Vec<String> {
    stems.split(' ').map(|stem| format!("{stem}{ending}")).collect()
}

/// The usual names of a column of IDs. A `user_id` comes before a `user`, and that before a
/// `user_name`.
fn id_names(stems: &str) -> Vec<Vec<String>> {
    ["id", "", "name", "title"].map(|ending| names(stems, ending)).into()
}

/// The usual names of each of the four, in ranks.
fn usual_names() -> [Vec<Vec<String>>; 4] {
    let items = [id_names(ITEMS), vec![names("title", "")]].concat();
    let amounts = [names(RATINGS, ""), names(COUNTS, "")].concat();
    [id_names(USERS), items, vec![amounts], vec![names(TIMES, "")]]
}

/// What tells the header from a title above it.
pub(super) fn expected(args: &TableArgs, like: Option<&Names>) -> Expected {
    let given = [&args.user, &args.item, &args.amount, &args.time];
    let given = given.into_iter().chain(like.into_iter().flatten()).flatten().cloned();
    let given = given.filter(|name| name != "none" && name.parse::<isize>().is_err());
    Expected::Names(given.chain(usual_names().concat().concat()).collect())
}

impl Columns {
    pub(super) fn find(
        table: &Table,
        args: &TableArgs,
        like: Option<&Names>,
    ) -> Result<Self, String> {
        let flags = [&args.user, &args.item, &args.amount, &args.time];
        // For each role that is settled, its column or that it has none.
        let mut found: [Option<Option<usize>>; 4] = [None; 4];
        for (role, flag) in flags.iter().enumerate() {
            found[role] = match flag.as_deref() {
                None => continue,
                Some("none") if role >= 2 => Some(None),
                Some(name) => match table.find(name).map_err(|error| error.to_string())? {
                    at if found.contains(&Some(Some(at))) => {
                        return Err(format!("column {:?} is given two uses", table.names()[at]));
                    }
                    at => Some(Some(at)),
                },
            };
        }
        for (role, name) in like.into_iter().flatten().enumerate() {
            let same = name.as_deref().map(|name| table.names().iter().position(|it| it == name));
            let free = same.flatten().filter(|&at| !found.contains(&Some(Some(at))));
            found[role] = found[role].or(if name.is_some() { free.map(Some) } else { Some(None) });
        }
        let is_told = found[2..].iter().any(Option::is_some);
        for (role, usual) in usual_names().iter().enumerate() {
            let free = (0..table.names().len()).filter(|&at| !found.contains(&Some(Some(at))));
            let free: Vec<_> = free.collect();
            found[role] = Some(match found[role] {
                Some(settled) => settled,
                None if table.has_header() => by_name(table, &free, usual, ROLES[role])?,
                None if role < 2 => free.first().copied(),
                None if is_told || free.is_empty() => None,
                None => {
                    return Err("it has no header, so say what its further columns are, as in \
                        --amount 3 --time 4, or --amount none"
                        .into());
                }
            });
        }
        let found = found.map(Option::flatten);
        let needed = |role: usize| {
            let (name, known) = (ROLES[role], table.listing());
            found[role]
                .ok_or_else(|| format!("name the {name}s' column with --{name}; it has {known}"))
        };
        Ok(Self { user: needed(0)?, item: needed(1)?, amount: found[2], time: found[3] })
    }

    /// A second rating corrects the first, where a second play adds to it.
    pub(super) fn repeats(self, table: &Table) -> Repeats {
        let name = self.amount.map(|at| name_key(&table.names()[at])).unwrap_or_default();
        let is_rating = RATINGS.split(' ').any(|rating| name.contains(rating));
        if is_rating { Repeats::Replace } else { Repeats::Add }
    }
}

fn by_name(
    table: &Table,
    free: &[usize],
    ranks: &[Vec<String>],
    role: &str,
) -> Result<Option<usize>, String> {
    let name = |at: usize| &table.names()[at];
    for rank in ranks {
        let mut fitting = free.iter().filter(|&&at| rank.contains(&name_key(name(at))));
        match (fitting.next(), fitting.next()) {
            (Some(&one), Some(&other)) => {
                let both = format!("{:?} or {:?}", name(one), name(other));
                return Err(format!("{both} could be the {role}; choose with --{role}"));
            }
            (Some(&only), None) => return Ok(Some(only)),
            _ => {}
        }
    }
    Ok(None)
}
