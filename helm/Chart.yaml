apiVersion: v2
name: tablestore-sync
description: An operator that copies Alibaba Cloud Tablestore tables between instances.
type: application
version: 0.1.0
appVersion: 0.1.0
# 1.27 is the first version with CronJob spec.timeZone and the pod label for the Job's UID.
kubeVersion: ">=1.27.0-0"
