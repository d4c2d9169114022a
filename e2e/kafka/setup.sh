#!/usr/bin/env bash
# Copies Apache Kafka's jars from Maven Central.
set -euo pipefail
cd "$(dirname "$0")"

home="${WIRESCORE_TOOLS:-$HOME/.cache/wirescore-tools}/kafka"
cmp --silent pom.xml "$home/pom.xml" && exit

command -v mvn >/dev/null || { echo "Install Maven and Java 17 or newer." >&2; exit 1; }
rm -rf "${home:?}/libs"
mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory="$home/libs"
cp pom.xml "$home/pom.xml"
