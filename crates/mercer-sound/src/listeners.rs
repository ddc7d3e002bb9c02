use mercer_recommend::factorisation::Factors;
use mercer_recommend::{Ids, Interactions};

mercer_data::checked_serde! {
    /// What a model knows of the table's users: each one's taste, and what they have met.
    #[derive(Clone, Debug)]
    pub struct Listeners {
        users: Ids,
        items: Ids,
        /// A vector for each user.
        tastes: Vec<f32>,
        /// The mean of those.
        common_taste: Vec<f32>,
        /// Each user's items, in rising order.
        met: Vec<Vec<u32>>,
    }
}

impl Listeners {
    pub(crate) fn new(plays: &Interactions, factors: &Factors) -> Self {
        let (tastes, width) = (factors.users(), factors.width());
        let mean = |factor: usize| {
            let sum: f64 = tastes[factor..].iter().step_by(width).map(|&it| f64::from(it)).sum();
            (sum / plays.users().len() as f64) as f32
        };
        Self {
            users: plays.users().clone(),
            items: plays.items().clone(),
            tastes: tastes.to_vec(),
            common_taste: (0..width).map(mean).collect(),
            met: plays.histories().map(|history| history.items.to_vec()).collect(),
        }
    }

    pub(crate) fn factors(&self) -> usize {
        self.common_taste.len()
    }

    fn is_consistent(&self) -> bool {
        self.met.len() == self.users.len()
            && self.tastes.len() == self.factors() * self.users.len()
            && self.tastes.iter().chain(&self.common_taste).all(|value| value.is_finite())
    }

    /// The table's users.
    pub fn users(&self) -> &Ids {
        &self.users
    }

    /// The table's items.
    pub fn items(&self) -> &Ids {
        &self.items
    }

    /// A user's vector, if the factorisation saw them play anything.
    pub fn taste(&self, user: &str) -> Option<&[f32]> {
        let width = self.common_taste.len();
        let taste = &self.tastes[self.users.find(user)? as usize * width..][..width];
        taste.iter().any(|&value| value != 0.0).then_some(taste)
    }

    /// That vector, or else the mean of all.
    pub fn likely_taste(&self, user: &str) -> &[f32] {
        self.taste(user).unwrap_or(&self.common_taste)
    }

    /// Whether the table had a row for this user and track.
    pub fn has_met(&self, user: &str, track: &str) -> bool {
        let pair = self.users.find(user).zip(self.items.find(track));
        pair.is_some_and(|(user, item)| self.met[user as usize].binary_search(&item).is_ok())
    }
}
