# shellcheck shell=bash
# Sourced by the run scripts. It works with the bash 3.2 of macOS.
#
#   launch MODULE MAIN_CLASS [ARGUMENT...]
#
# builds the Maven module in the directory MODULE if it must, then replaces the shell with the program. The working
# directory and standard input stay the caller's, and nothing is installed. JAVA_OPTS reaches the program's JVM.

respite_root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)

launch() {
  local module=$1 java=${JAVA_HOME:+$JAVA_HOME/bin/}java
  shift
  command -v "$java" >/dev/null || fail "Cannot find $java. Install JDK 25 or later, or point JAVA_HOME at one."
  build "$module"
  # shellcheck disable=SC2086 # JAVA_OPTS holds several words.
  exec "$java" ${JAVA_OPTS:-} -cp "$(classpath "$module")" "$@"
}

build() {
  local module=$1 stamp=$respite_root/$1/target/run.stamp sources log
  sources=$(fingerprint)
  if [[ -f $stamp && $(<"$stamp") == "$sources" ]] && is_complete "$module"; then
    return
  fi
  command -v mvn >/dev/null || fail "Cannot find mvn. Install Maven 3.10 or later."
  echo "Building $module ..." >&2
  rm -f "$stamp"
  # The dependency plugin resolves test dependencies too, which the reactor offers from the test-compile phase on.
  log=$(cd "$respite_root" && mvn -B -q -Dquick -Dmaven.test.skip -pl "$module" -am test-compile \
    dependency:build-classpath -DincludeScope=runtime -Dmdep.outputFile=target/run.classpath </dev/null 2>&1) ||
    fail "$log"
  # -Dquick left out the linter. Without its list of inputs, the next full build compiles again and so runs it.
  find "$respite_root" -path '*/target/maven-status/*' -name inputFiles.lst -delete
  echo "$sources" >"$stamp"
}

# Changes when a source is edited, added or removed, and when the checkout moves, since the class path is absolute.
fingerprint() {
  find "$respite_root" -mindepth 1 \( -name target -o -name .git \) -prune -o \
    -type f \( -name pom.xml -o -path '*/src/main/*' \) -exec cksum {} + | LC_ALL=C sort | cksum
}

classpath() {
  echo "$respite_root/$1/target/classes:$(<"$respite_root/$1/target/run.classpath")"
}

# False after another module, or the local repository, was cleaned.
is_complete() {
  local entries entry
  IFS=: read -r -a entries <<<"$(classpath "$1")"
  for entry in "${entries[@]}"; do
    [[ -e $entry ]] || return 1
  done
}

fail() {
  printf '%s\n' "$1" >&2
  exit 1
}
