use mercer_recommend::factorisation::Factors;
use mercer_recommend::{Ids, Interactions};

mercer_data::checked_serde! {
    /// Each user's latent vector, and the items that they have interacted with.
    #[derive(Clone, Debug)]
    pub struct UserFactors {
        users: Ids,
        items: Ids,
        /// A vector for each user.
        vectors: Vec<f32>,
        /// The mean of those.
        mean: Vec<f32>,
        /// Each user's items, in rising order.
        known: Vec<Vec<u32>>,
    }
}

impl UserFactors {
    pub(crate) fn new(plays: &Interactions, factors: &Factors) -> Self {
        let (vectors, width) = (factors.users(), factors.width());
        let mean = |factor: usize| {
            let sum: f64 = vectors[factor..].iter().step_by(width).map(|&it| f64::from(it)).sum();
            (sum / plays.users().len() as f64) as f32
        };
        Self {
            users: plays.users().clone(),
            items: plays.items().clone(),
            vectors: vectors.to_vec(),
            mean: (0..width).map(mean).collect(),
            known: plays.histories().map(|history| history.items.to_vec()).collect(),
        }
    }

    pub(crate) fn factors(&self) -> usize {
        self.mean.len()
    }

    fn is_consistent(&self) -> bool {
        self.known.len() == self.users.len()
            && self.vectors.len() == self.factors() * self.users.len()
            && self.vectors.iter().chain(&self.mean).all(|value| value.is_finite())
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
    pub fn vector(&self, user: &str) -> Option<&[f32]> {
        let width = self.mean.len();
        let vector = &self.vectors[self.users.find(user)? as usize * width..][..width];
        vector.iter().any(|&value| value != 0.0).then_some(vector)
    }

    /// That vector, or else the mean of all.
    pub fn vector_or_mean(&self, user: &str) -> &[f32] {
        self.vector(user).unwrap_or(&self.mean)
    }

    /// Whether the table had a row for this user and track.
    pub(crate) fn has_interaction(&self, user: &str, track: &str) -> bool {
        let pair = self.users.find(user).zip(self.items.find(track));
        pair.is_some_and(|(user, item)| self.known[user as usize].binary_search(&item).is_ok())
    }
}
