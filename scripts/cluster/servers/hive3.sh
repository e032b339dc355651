# shellcheck shell=bash
# The metastore service of Apache Hive 3.1.3, on Derby.
export CLUSTER_HIVE3=thrift://127.0.0.1:9183

install_hive3() { peers && need_apache; }

start_hive3() {
  launch env HIVE_WORK="$PWD" HIVE_HEAP=1g "$(dirname "$CLUSTER")/../peers/hive3" --service metastore -p 9183
  await listening 9183
}
