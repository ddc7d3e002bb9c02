mod models;
mod train;
