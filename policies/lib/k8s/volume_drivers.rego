package archlint.lib.volumes

import data.archlint.lib.fields

# METADATA
# description: The access modes of a class's volumes, where they are file systems. Undefined where unknown.
offered_modes(class) := modes if {
	modes := _stock_modes(class)
} else := ["ReadWriteOnce"] if {
	driver_of(class) in _disk_drivers
}

_stock_modes(class) := data.profile.storageAccessModes[class] if not data.release.storageClasses[class]

# METADATA
# description: The indexes of the access modes of a declared claim that its class does not offer.
refused_modes(request) := [i |
	fields.text(request.spec, "volumeMode") != "Block"
	class := resolved(request.class)
	offered := offered_modes(class)
	not data.release.volumeClasses[class]
	some i, mode in fields.list(request.spec, "accessModes")
	not mode in offered
	not _implied(mode, offered, request.spec)
]

# METADATA
# description: The CSI driver behind a class of the release or the profile.
driver_of(class) := object.get(_migrated, provisioner, provisioner) if {
	provisioner := _provisioners[class]
}

# METADATA
# description: Holds for a class whose claims wait for a driver that the cluster does not have.
lacks_driver(class) if class in _driverless

# METADATA
# description: |
#   The pod's claims that only disks of the release can serve, whose driver the cluster does not have, each
#   `{name, volume, driver, path}`. Other volumes may have a driver that provisions nothing, which no profile lists.
unmountable contains {"name": use.name, "volume": volume, "driver": driver, "path": use.path} if {
	data.profile.volumeDrivers
	input.workload
	some use in (mounted | written)
	names := _candidates(use)
	count(names) > 0
	every name in names {
		data.release.volumes[name].driver in _disk_drivers
		_absent(data.release.volumes[name].driver)
	}
	volume := min(names)
	driver := data.release.volumes[volume].driver
}

_provisioners := object.union(
	fields.map(data.profile, "storageProvisioners"),
	{class: fields.text(declared, "provisioner") | some class, declared in data.release.storageClasses},
)

_driverless contains class if {
	data.profile.volumeDrivers
	some class, provisioner in _provisioners
	not provisioner in {"", _static}
	not data.release.volumeClasses[class]
	_absent(provisioner)
	_absent(driver_of(class))
}

_absent(driver) if {
	not driver in data.profile.volumeDrivers
	not data.release.volumeDrivers[driver]
}

_static := "kubernetes.io/no-provisioner"

# Kubernetes hands the work of its former built-in provisioners to these.
_migrated := {
	"kubernetes.io/aws-ebs": "ebs.csi.aws.com",
	"kubernetes.io/azure-disk": "disk.csi.azure.com",
	"kubernetes.io/azure-file": "file.csi.azure.com",
	"kubernetes.io/cinder": "cinder.csi.openstack.org",
	"kubernetes.io/gce-pd": "pd.csi.storage.gke.io",
	"kubernetes.io/portworx-volume": "pxd.portworx.com",
	"kubernetes.io/vsphere-volume": "csi.vsphere.vmware.com",
}

# These make block disks, and refuse a file system that several nodes write to.
_disk_drivers := {"disk.csi.azure.com", "ebs.csi.aws.com", "ebs.csi.eks.amazonaws.com", "pd.csi.storage.gke.io"}

# Kubernetes itself keeps a volume to one pod.
_implied("ReadWriteOncePod", offered, _) if "ReadWriteOnce" in offered

# Some disks can be read from many nodes once they are filled from a snapshot.
_implied("ReadOnlyMany", _, spec) if is_object(object.get(spec, "dataSource", object.get(spec, "dataSourceRef", null)))

_implied("ReadOnlyMany", offered, _) if "ReadWriteMany" in offered

# A file share is attached to no node, and a local volume draws every pod to its own. Names are all that tells them.
_needs_no_attaching(name) if {
	some word in split(strings.replace_n({".": "-", "/": "-"}, lower(name)), "-")
	word in {
		"azurefile", "cephfs", "efs", "file", "filestore", "nfs", "rwx", "smb",
		"hostpath", "local", "lvm", "topolvm", "zfs",
	}
}
