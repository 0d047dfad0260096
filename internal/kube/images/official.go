package images

import (
	"strings"

	"refit/internal/kube"
)

// officialImages are the better known of Docker Hub's library/, the only images there whose name has no publisher.
//
//nolint:misspell // these are names
var officialImages = setOf(`adminer aerospike almalinux alpine amazoncorretto amazonlinux arangodb archlinux bash buildpack-deps busybox
	caddy cassandra centos chronograf clickhouse composer consul couchbase couchdb crate debian docker drupal eclipse-mosquitto
	eclipse-temurin elasticsearch elixir emqx erlang fedora flink fluentd gcc ghost golang gradle groovy haproxy hello-world httpd
	influxdb jetty joomla julia kapacitor kibana kong logstash mariadb matomo maven mediawiki memcached mongo mongo-express mysql nats
	nats-streaming neo4j nextcloud nginx node odoo openjdk oraclelinux percona perl photon php phpmyadmin postgres pypy python r-base
	rabbitmq redis redmine registry rethinkdb rockylinux ruby rust solr sonarqube spark storm telegraf tomcat traefik ubuntu varnish
	vault wordpress zookeeper`)

func isOfficial(reference string) bool {
	return officialImages[strings.TrimPrefix(kube.ParseImage(reference).FullRepository(), "docker.io/library/")]
}
