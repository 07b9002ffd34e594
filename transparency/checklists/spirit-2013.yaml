# Topics are in paraphrase. The fields are described in rows.py.
name: SPIRIT 2013
kind: protocol
credit: >-
  Paraphrased from SPIRIT 2013. Rows are matched to what is searched for after the SPIRIT-CONSORT-TM corpus
  (Jiang, Kilicoglu et al.).
sections:
  Administrative information:
    - number: "1"
      topic: Title
      asks: Design, population, interventions and any acronym
      needs: [1a_Title_Randomized or 1b_Title_Type, 1e_Title_Population, 1f_Title_Intervention]
      related: [1c_Title_Framework, 1d_Title_Centers, 1g_Title_Acronym]
    - number: "2a"
      topic: Registration
      asks: Registry and number, or the intended registry
      needs: [3a_Registry_number]
      essential: true
    - number: "2b"
      topic: Registration data set
      asks: The items of the WHO trial registration data set
      advice: Add a table with the items of the WHO trial registration data set.
    - number: "3"
      topic: Protocol version
      asks: Date and identifier
      needs: [Protocol_version]
    - number: "4"
      topic: Funding
      asks: Funding and other support
      needs: [4_Funding]
      essential: true
    - number: "5a"
      topic: Contributors
      asks: Names, affiliations and roles
      needs: [5b_Contributors_roles]
    - number: "5b"
      topic: Sponsor
      asks: Name and contact details
      needs: [5a_Sponsor]
      unchecked: the contact details
    - number: "5c"
      topic: Role of sponsor and funders
      asks: Their part and their authority
      related: [5a_Sponsor, 4_Funding]
      advice: Say what part the sponsor and funders have in the design, conduct, analysis and reporting, and whether they have the last word on any of them.
    - number: "5d"
      topic: Oversight groups
      asks: Their make-up and duties
      needs: [5c_Oversight_committees]
      conditional: true
  Introduction:
    - number: "6a"
      topic: Background
      asks: Reasons for the trial, and earlier studies of benefit and harm
      needs: [Background]
    - number: "6b"
      topic: Choice of comparator
      asks: Why this comparator
      advice: Explain why this comparator was chosen.
    - number: "7"
      topic: Objectives
      asks: Aims or hypotheses
      needs: [7_Objectives]
    - number: "8"
      topic: Trial design
      asks: Type, allocation ratio and framework
      needs: [8a_Design_Type, 8d_Design_Ratio, 8b_Design_Framework]
      related: [8c_Design_Centers]
  Methods:
    - number: "9"
      topic: Setting
      asks: Kinds of setting, countries, and where to get the list of sites
      needs: [9_Setting]
    - number: "10"
      topic: Eligibility
      asks: Who can take part, and any criteria for sites and staff
      needs: [10a_Participants_inclusion]
      related: [10b_Center_interventionist_inclusion]
      essential: true
    - number: "11a"
      topic: Interventions
      asks: Each group's intervention, in enough detail to repeat it
      needs: [11a_Intervention_Description]
      essential: true
    - number: "11b"
      topic: Stopping or changing treatment
      asks: When to stop or change a participant's treatment
      needs: [11b_Intervention_Modification]
    - number: "11c"
      topic: Adherence
      asks: How it will be improved and tracked
      needs: [11c_Intervention_Monitoring]
    - number: "11d"
      topic: Other care
      asks: What is allowed or banned
      needs: [11d_Intervention_Concomitant]
    - number: "12"
      topic: Outcomes
      asks: "Primary and secondary outcomes: variable, metric, aggregation and time point"
      needs: [12a_Outcomes_Definitions]
      essential: true
      unchecked: that every outcome has all four elements
    - number: "13"
      topic: Participant timeline
      asks: The schedule of enrolment, treatment and visits
      needs: [13_Participant_timeline]
    - number: "14"
      topic: Sample size
      asks: How the sample size was set, with its assumptions
      needs: [14a_Sample_size, 14b_Sample_Calculation]
      essential: true
    - number: "15"
      topic: Recruitment
      asks: How the target will be reached
      needs: [15_Recruitment]
    - number: "16a"
      topic: Sequence generation
      asks: The method and any strata, with block details kept in a separate document
      needs: [16a_Randomization_Generation, 16b_Randomization_Type, 16d_Randomization_Strata]
      essential: true
      unwanted:
        16c_Randomization_Block_size: The block size seems to be stated. Keep it where recruiting staff cannot read it.
    - number: "16b"
      topic: Allocation concealment
      asks: How the sequence will be applied and kept hidden
      needs: [16e_Allocation_Mechanism, 16f_Allocation_Concealment]
      essential: true
    - number: "16c"
      topic: Implementation
      asks: Who will make the sequence, who will enrol and who will assign
      needs: [16g_Personnel_Sequence, 16h_Personnel_Enrollment]
    - number: "17a"
      topic: Blinding
      asks: Who will be blinded, and how
      needs: [17a_Masking_People_masked or 17b_Masking_Not_masked]
      related: [17c_Masking_Type, 17e_Masking_Similarity]
      essential: true
      unchecked: how they will be blinded
    - number: "17b"
      topic: Unblinding
      asks: When and how to unblind
      needs: [17d_Masking_Unblinding]
      conditional: true
    - number: "18a"
      topic: Data collection
      asks: Plans, quality steps, and the instruments with their reliability and validity
      needs: [18a_Data_Collection]
    - number: "18b"
      topic: Retention
      asks: Keeping participants, and data from those who stop or deviate
      needs: [18b_Data_Retention]
    - number: "19"
      topic: Data management
      asks: Entry, coding, security, storage and checks
      needs: [19_Data_Management]
    - number: "20a"
      topic: Statistical methods
      asks: How the outcomes will be analysed
      needs: [20a_Statistical_methods_Outcomes]
      essential: true
    - number: "20b"
      topic: Further analyses
      asks: Methods for subgroup and adjusted analyses
      needs: [20b_Statistical_methods_Other_Analyses]
      conditional: true
    - number: "20c"
      topic: Analysis population and missing data
      asks: Who is analysed, and how missing data will be handled
      needs: [20c_Statistical_methods_Analysis_population, 20d_Statistical_methods_Missing_data]
      essential: true
    - number: "21a"
      topic: Data monitoring committee
      asks: Members, role, line of reporting and independence, or why there is none
      needs: [21a_Data_monitoring_committee]
    - number: "21b"
      topic: Interim analyses
      asks: Interim analyses and stopping rules, who sees them and who decides
      needs: [21b_Interim_analyses, 21c_Stopping_guidelines]
      conditional: true
    - number: "22"
      topic: Harms
      asks: How they will be collected, assessed, reported and managed
      needs: [22_Harms_non-systematic]
      essential: true
    - number: "23"
      topic: Auditing
      asks: How and how often conduct will be audited, and whether independently
      needs: [23_Auditing]
      unchecked: that the auditors are independent
      conditional: true
  Ethics and dissemination:
    - number: "24"
      topic: Ethics approval
      asks: Plans to seek approval from an ethics committee
      needs: [24_Ethics]
      essential: true
    - number: "25"
      topic: Amendments
      asks: How important changes will be communicated
      needs: [25_Amendments]
    - number: "26a"
      topic: Consent or assent
      asks: Who will obtain it and how
      needs: [26a_Consent_Obtaining]
      essential: true
    - number: "26b"
      topic: Consent for further studies
      asks: Extra consent for other uses of data and specimens
      needs: [26b_Consent_Provisions]
      conditional: true
    - number: "27"
      topic: Confidentiality
      asks: How personal data will be protected
      needs: [27_Confidentiality]
    - number: "28"
      topic: Conflicts of interest
      asks: Those of the principal investigators, for the trial and for each site
      needs: [28_Financial_interests]
      essential: true
    - number: "29"
      topic: Access to data
      asks: Who will have the final dataset, and any contract that limits the investigators' access
      needs: [29_Data_access]
      unchecked: contracts that limit access
    - number: "30"
      topic: Care after the trial
      asks: Later care, and compensation for harm
      needs: [30_Post_trial_care]
      conditional: true
    - number: "31a"
      topic: Dissemination
      asks: How results will reach participants, professionals and the public, and any limits on publishing
      needs: [31a_Dissemination]
    - number: "31b"
      topic: Authorship
      asks: Rules for authorship, and any professional writers
      needs: [31b_Authorship]
    - number: "31c"
      topic: Sharing
      asks: Public access to the protocol, data and code
      needs: [31d_Sharing_Data or 31c_Sharing_Materials or 31e_Sharing_Code]
      conditional: true
  Appendices:
    - number: "32"
      topic: Consent materials
      asks: A model consent form and related documents
      needs: [32_Informed_consent_materials]
    - number: "33"
      topic: Biological specimens
      asks: Their collection, analysis and storage
      needs: [33_Biological_specimens]
      conditional: true
