export CGO_ENABLED := 0
# For every tool alike, so that the build, the tests and the linter share what is compiled.
export GOFLAGS := $(shell go env GOFLAGS) -trimpath
# Property tests draw the same cases on every run. Pass another seed to look further.
export RAPID_SEED ?= 1
SEED ?= 1
# No test may ask a cloud machine for its credentials.
export AWS_EC2_METADATA_DISABLED := true

LINTER := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

# The servers of scripts/cluster.
CLUSTER_SHORT := s3 postgres mariadb
CLUSTER_ALL := $(CLUSTER_SHORT) mysql hdfs hive hive2 hive3 hive4 spark kdc hadoop hadoop_hive

.PHONY: build example test test-clients test-race test-udf test-udf-releases test-iceberg test-cluster test-cluster-short faults kills lint conformance differential losses bench bench-cluster dist
.PHONY: bench-yarn profile bench-projects lineage growth growth-short

build:
	go build -o bin/hivesh ./cmd/hivesh

example: build
	bin/hivesh --warehouse bin/example-warehouse --hivevar here=docs/example -f docs/example/revenue.hql

# With the profile, all that cmd/hivesh imports would be compiled a second time.
test:
	go test -pgo=off ./...

# The race detector needs cgo, and so a C compiler, for the tests alone. It runs where goroutines share memory: the
# SQL scripts drive jobs and shuffles, and with spills forced they reach most of that code.
RACING := ./runtime/exec/pipeline ./runtime/exec/operator ./runtime/exec/memory ./catalog/warehouse \
	./cmd/hivesh/server/service ./cmd/hivesh/server/hiveserver ./cmd/hivesh/server/metaserver ./cmd/hivesh/server/web

test-race: export CGO_ENABLED := 1
test-race:
	go test -race -pgo=off -vet=off $(RACING)
	go test -race -pgo=off -vet=off ./cmd/hivesh -run 'TestSQL/.*/.*/spilling'

# Needs a JDK. It installs Hive's jars with micromamba, unless HIVE_HOME is set.
test-udf:
	scripts/udf test

# The same on the jars of Hive 3.1 and 4, which it installs with Maven.
test-udf-releases:
	HIVE_RELEASE=hive3 scripts/udf test
	HIVE_RELEASE=hive4 scripts/udf test

# Beside Spark, PyIceberg and Hive's metastore, which it installs. SEED chooses the changes.
test-iceberg: build
	scripts/iceberg/run --seed $(SEED)

# Fails every read and write of every kind of statement, fills the disk at each, and crashes each recovery.
faults:
	go test -count=1 -timeout=1h -v ./runtime/session -run EveryFault -thorough

kills:
	go test -count=1 -timeout=1h -v ./cmd/hivesh -run RandomKills -kills=500

# The tutorials and work of this folder run on each engine too.
CASES ?= $(wildcard ../shared/cases)
test-cluster: export CASES := $(abspath $(CASES))
test-cluster: build
	scripts/cluster/tests $(CLUSTER_ALL)
	TESTFLAGS='-run Engines' scripts/cluster/tests s3 hadoop yarn
	TESTFLAGS='-run EnginesUnderKerberos' scripts/cluster/tests kdc hadoop yarn
	$(MAKE) bench-yarn

test-cluster-short: build
	TESTFLAGS=-short scripts/cluster/tests $(CLUSTER_SHORT)

test-clients: build
	scripts/clients/run

# Every shell script must pass shellcheck, except these.
UNCHECKED := .ci/run scripts/bench/all scripts/bench/transactions scripts/clients/run scripts/cluster/bench \
	scripts/cluster/cluster scripts/cluster/tests scripts/conformance scripts/dist.sh scripts/peers/beeline \
	scripts/peers/duckdb scripts/peers/hive scripts/peers/install scripts/peers/spark scripts/udf
SCRIPTS = $(filter-out $(UNCHECKED),$(shell grep -rlE '^.!.*[/ ](ba)?sh$$|^. shellcheck shell=' .ci scripts))
# golangci-lint's own go vet does not read assembly.
ASSEMBLED = $(shell go list -f '{{if .SFiles}}{{.ImportPath}}{{end}}' ./...)

lint:
	$(if $(SCRIPTS),shellcheck --external-sources $(SCRIPTS))
	scripts/lint
	go vet $(ASSEMBLED)
	go run $(LINTER) run ./...

conformance: build
	scripts/conformance

# Random statements, against each real Hive. SEED chooses them.
differential: build
	go run ./scripts/differential -seed $(SEED) -release 3.1 -hive $(CURDIR)/scripts/peers/hive3
	go run ./scripts/differential -seed $(SEED) -release 4 -hive $(CURDIR)/scripts/peers/hive4

# Accidents that could lose rows, files or secrets.
losses: build
	../shared/faults/run bin/hivesh ../shared/faults/loss

# Time and memory that grow faster than the job. Most of these compare times, and need a quiet machine.
GROWTH := ../shared/faults/growth
growth: build
	../shared/faults/run bin/hivesh $(GROWTH)

growth-short: build
	../shared/faults/run bin/hivesh $(GROWTH)/*-memory.sh $(GROWTH)/sigint-load-fifo.sh

bench: build
	scripts/bench/all

bench-projects: build
	scripts/projects/scale.py

# Column lineage, against that of Hive's own hook.
lineage: build
	scripts/projects/lineage.py ../shared/cases/work --hive $(CURDIR)/scripts/peers/hive3

# The profile that guides the compiler.
profile: build
	scripts/bench/profile

bench-yarn: build
	scripts/bench/run tpch --only q6 --repeat 1 >/dev/null # makes the data, which may need the network
	scripts/cluster/cluster run hadoop yarn -- scripts/cluster/race.py tez mr

bench-cluster: build
	scripts/cluster/bench

dist:
	scripts/dist.sh
