//! The examples under each `--help`.

pub(super) const OVERVIEW: &str = "\
Examples:
  mercer tune customers.csv --target churned -o churn.mercer --report churn.html
  mercer predict churn.mercer new.csv --keep customer_id
  mercer train digits.train -o digits.mercer --test digits.test
  mercer qp plan.qps -o plan.csv";

pub(super) const TRAIN: &str = "\
Examples:
  mercer train penguins.csv --target species --folds 5
  mercer train sales.parquet --target amount --time date --validation 0.2
  mercer train images.npy --labels labels.npy -c 10
  mercer train news.txt --model linear --probability
  mercer train digits.train --model mlp --hidden 128,64";

pub(super) const TUNE: &str = "\
On a table it blends several families of model. With --model, a flag of one kind such as -c, or
LIBSVM or array input, it searches that kind's hyperparameters, and keeps those that you give.

Examples:
  mercer tune customers.csv --target churned --report churn.html
  mercer tune visits.csv --target ill --group patient --metric auc --time-limit 2m
  mercer tune claims.csv --target fraud --positive yes --metric f1
  mercer tune customers.csv --target churned --model svm
  mercer tune train.txt --grid libsvm --test test.txt
  mercer tune digits.train --model mlp";

pub(super) const PREDICT: &str = "\
Examples:
  mercer predict churn.mercer new.csv
  mercer predict churn.mercer new.csv --keep customer_id --probability -o risk.csv
  mercer predict churn.mercer new.csv --threshold 0.2
  mercer predict prices.mercer houses.csv --interval 0.9";

pub(super) const EVALUATE: &str = "\
Example:
  mercer evaluate churn.mercer last_month.csv --report last_month.html";

pub(super) const INSPECT: &str = "\
Example:
  mercer inspect churn.mercer --check customers.csv";

pub(super) const QP: &str = "\
Example:
  mercer qp plan.qps -o plan.csv";

pub(super) const COMPLETIONS: &str = "\
Examples:
  source <(mercer completions bash)
  mercer completions fish > ~/.config/fish/completions/mercer.fish";
