#!/bin/sh
# How these files were made. They stand for what earlier releases wrote, so never make them again.
awk 'BEGIN {
    print "user,item,plays,time"
    for (user = 0; user < 120; user++)
        for (day = 0; day < 8; day++) print user "," (user * 7 + day * (1 + user % 3)) % 29 "," 1 + user * day % 5 "," user + 9 * day
}' | mercer recommend train - --dimensions 4 -o version-1.mercer
mercer recommend for version-1.mercer 3 --top 5 > version-1.tsv
