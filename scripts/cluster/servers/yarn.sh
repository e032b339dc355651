# shellcheck shell=bash
# YARN of Hadoop 3.3.6 over the server hadoop: a resource manager and two node managers, ready for MapReduce, Tez 0.10.4 and
# Spark, with the queues default and night. Beside kdc they demand Kerberos. In $CLUSTER_DATA/yarn:
#
#   conf   all the site files of a client
#   home   a HADOOP_HOME, whose command knows only "classpath"
#   env    the variables of a client, as NAME=VALUE lines
#   cli    scripts/peers/hadoop, as the superuser

install_yarn() { install_hadoop; }

configure_yarn() {
  local keytab=$CLUSTER_DATA/kdc/services.keytab java17 options=
  local jars=("$PWD/conf" "$APACHE"/hadoop/logging/*reload4j-*.jar "$APACHE/hadoop/*")
  local classes
  classes=$(IFS=, && echo "${jars[*]}")
  local yarn=(yarn.{resource,node}manager.hostname=localhost yarn.application.classpath="$classes"
    yarn.nodemanager.{aux-services=mapreduce_shuffle,resource.memory-mb=8192,vmem-check-enabled=false}
    yarn.nodemanager.disk-health-checker.{enable=false,max-disk-utilization-per-disk-percentage=100}
    yarn.scheduler.minimum-allocation-mb=256 yarn.resourcemanager.{nodemanagers.heartbeat-interval-ms=200,connect.retry-interval.ms=500})
  mkdir -p conf home/bin
  cp "$CLUSTER_DATA"/hadoop/conf/{*-site.xml,log4j.properties} conf
  sed -i 's|>1048576<|>134217728<|' conf/hdfs-site.xml # blocks of the usual size
  if among kdc; then
    options=-Djava.security.krb5.conf=$CLUSTER_DATA/kdc/krb5.conf
    yarn+=(yarn.{resource,node}manager.{principal=yarn/_HOST@HIVESH.TEST,keytab="$keytab"})
    "$PEERS/jdk8/bin/javac" -nowarn -proc:none -cp "$APACHE/hadoop/*" -d conf "$(dirname "$CLUSTER")/SecureIOUtils.java"
  fi
  site_file "${yarn[@]}" yarn.nodemanager.admin-env="JAVA_TOOL_OPTIONS=-XX:+UseSerialGC -Xverify:none $options" >conf/yarn-site.xml
  site_file yarn.scheduler.capacity.{'root.queues=default,night',root.{default.capacity=90,night.capacity=10}} \
    yarn.scheduler.capacity.{root.{default,night}.user-limit-factor=10,maximum-am-resource-percent=0.8,node-locality-delay=-1} \
    >conf/capacity-scheduler.xml
  site_file mapreduce.{framework.name=yarn,application.classpath="$classes"} yarn.app.mapreduce.am.staging-dir=/user \
    yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms=200 >conf/mapred-site.xml
  site_file tez.lib.uris=hdfs://lake/apps/tez tez.use.cluster.hadoop-libs=true tez.{am,task}.launch.cmd-opts=-server >conf/tez-site.xml
  java17=$(dirname "$(dirname "$(realpath "$(command -v java)")")") # Spark cannot run on the nodes' Java 8
  printf '%s\n' "spark.yarn.jars local:$SPARK_HOME/jars/*" spark.{yarn.appMasterEnv,executorEnv}".JAVA_HOME $java17" \
    "spark.executor.memory 640m" "spark.ui.enabled false" "spark.shuffle.io.maxRetries 0" >conf/spark-defaults.conf
  printf '#!/bin/sh\necho "%s"\n' "${classes//,/:}" >home/bin/hadoop
  printf '%s\n' {HADOOP,SPARK}_CONF_DIR="$PWD/conf" HADOOP_HOME="$PWD/home" TEZ_HOME="$PWD/root/apps/tez" SPARK_HOME="$SPARK_HOME" \
    SPARK_LOCAL_IP=127.0.0.1 >./env
  printf '#!/bin/sh\n. %s/hadoop/env\nHADOOP_CONF_DIR=%s/conf exec %s/../peers/hadoop "$@"\n' "$CLUSTER_DATA" "$PWD" "$(dirname "$CLUSTER")" >cli
  chmod +x cli home/bin/hadoop
}

both_nodes() { ./cli org.apache.hadoop.yarn.client.cli.NodeCLI -list | grep -q 'Total Nodes:2'; }

start_yarn() {
  local servers=org.apache.hadoop.yarn.server node
  peers
  after hadoop
  configure_yarn
  launch ./cli $servers.resourcemanager.ResourceManager
  for node in 1 2; do
    launch env JAVA_HOME="$PEERS/jdk8" ./cli $servers.nodemanager.NodeManager -Dmapreduce.shuffle.port=1356$node \
      -Dyarn.nodemanager.{address=localhost:8${node}41,localizer.address=localhost:8${node}40,webapp.address=localhost:8${node}42} \
      -Dyarn.nodemanager.{local-dirs="$PWD/node$node",log-dirs="$PWD/logs/node$node"}
  done
  mkdir -p root/apps/tez root/user/alice
  cp "$APACHE"/tez/*.jar "$APACHE"/hive4/protobuf-java-3*.jar root/apps/tez # as Tez's own archive has
  ./cli fs -put -f root/* / >>log 2>&1
  ./cli fs -chown alice /user/alice >>log 2>&1
  await both_nodes
}
