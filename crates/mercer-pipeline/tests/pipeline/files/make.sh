#!/bin/sh
# Makes the models of this folder that are missing, with the `mercer` on the PATH, and in Python.
set -eu
cd "$(dirname "$0")"

pets='cat 1:3\ncat 1:4\ndog 1:20\ndog 1:30\npony 1:200\npony 1:250\n'
line='10.5 1:1\n20.5 1:2\n50.5 1:5\n90.5 1:9\n'
cloud='1:20\n1:24\n1:28\n1:32\n1:36\n'
pair='cat 1:3\ncat 1:4\ndog 1:20\ndog 1:30\n'
wide='cat 1:3 90000:1\ncat 1:4\ndog 1:20\ndog 1:30 70000:1\npony 1:200\npony 1:250\n'
gram='cat 0:1 1:1 2:0\ndog 0:2 1:0 2:1\n'

model() {
    file="$1.mercer" rows="$2"
    shift 2
    [ -e "$file" ] || printf '%b' "$rows" | mercer train - --quiet -o "$file" "$@"
}

model svc-1 "$pets" -c 100 -g 20
model svc-nu-probability-1 "$pets$pets$pets" --nu 0.5 -g 200 --probability
model svr-1 "$line" --kernel linear -c 100 --epsilon 0
model one-class-1 "$cloud" --task one-class -g 1
model linear-classes-1 "$pair" --model linear -c 100 --probability
model linear-numbers-1 "$line" --model linear -c 1000 --epsilon 0 --loss absolute
model linear-one-class-1 "$cloud" --model linear --task one-class --nu 0.3
model perceptron-primal-1 "$pair" --model perceptron
model perceptron-dual-1 "$pets" --model perceptron --kernel rbf -g 20
model mlp-1 "$pets" --model mlp --hidden 8 --learning-rate 0.05
model table-1 'kind;mass;born;coat\ncat;3,5 kg;31/01/2020;short\ncat;;28/02/2020;long\ndog;20 kg;15/06/2015;long\ndog;30,5 kg;20/07/2016;NA\n' --target kind -c 100
model svc-linear-hard-1 "$pets" --kernel linear -c inf --scale standard
model svc-poly-weighted-1 "$pets" --kernel poly --degree 2 --coef0 1 -c 1000 --class-weight cat=2 --scale minmax
# The first is from the first release, whose class weights did not act on probabilities.
model svc-weighted-probability-1 "$pets$pets$pets" -c 100 -g 200 --probability --class-weight cat=50
model rule-1 "$pets$pets$pets" -c 100 -g 200 --probability --class-weight cat=50
model svc-sigmoid-1 "$pair" --kernel sigmoid -g 0.5 -c 100 --class-weight balanced
model svc-sparse-1 "$wide" --scale none -g 0.01 -c 100
model svc-held-out-1 "$pets$pets" -c 100 -g 20 --validation 0.25
model svc-precomputed-1 "$gram" --kernel precomputed
model svr-nu-1 "$line" --kernel linear -c 100 --nu 0.5
model linear-l1-1 "$pair" --model linear -c 100 --penalty l1 --intercept free
model linear-crammer-singer-1 "$pets" --model linear -c 1000 --loss crammer-singer
model perceptron-averaged-1 "$pair" --model perceptron --average --shuffle
model mlp-numbers-1 "$line" --model mlp --hidden 8 --optimizer momentum --epochs 60
model mlp-2 "$pets" --model mlp --hidden 8 --learning-rate 0.05
model nystrom-1 "$pets" --model nystrom -c 100 -g 20
model auto-1 "$(seq 90 | awk '{ print ($1 < 12 ? "cat" : $1 < 50 ? "dog" : "pony") " 1:" $1 }')" --model auto --folds 2
model auto-numbers-1 "$(seq 240 | awk '{ print $1 * 10.0 + 0.5 " 1:" $1 }')" --model auto --folds 2

if [ ! -e svc-array-1.mercer ]; then
    labels=$(mktemp)
    printf 'cat\ncat\ndog\ndog\npony\npony\n' > "$labels"
    # Six rows of one byte, in IDX.
    model svc-array-1 '\0\0\010\02\0\0\0\06\0\0\0\01\03\04\024\036\0310\0372' --labels "$labels" -c 100 -g 20
    rm "$labels"
fi

[ -e layers-1.mercer ] || python3 -c 'import mercer
network = mercer.MLPClassifier(8, "tanh", solver="lbfgs", max_iter=1000, random_state=0)
pets = ["cat", "cat", "dog", "dog", "pony", "pony"]
network.fit([[3], [4], [20], [30], [200], [250]], pets).save("layers-1.mercer")'
